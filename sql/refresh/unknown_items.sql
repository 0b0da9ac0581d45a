-- One row per id in the data that the catalogue lacks. Only these items' interactions need be judged to find `new_items`.
select item_id from interactions
except
select item_id from catalogue
