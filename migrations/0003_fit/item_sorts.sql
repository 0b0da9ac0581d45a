-- No rows: `next` read no attributes of items.
select item_key, 0 as attribute, 0 as sort_key, lately as usual, cast(null as string) as content from fit.new_catalogue where false
