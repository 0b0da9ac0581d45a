-- One row per item that meets --ignore and has come since the fit. One that the model knows stays until the next.
select item_text from items_to_ignore
except
select cast(item_id as string) from catalogue
