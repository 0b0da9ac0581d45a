-- No rows: it is not known what the stored lists saw of the items, so the first refresh makes them all again.
select item_key, item_id, lately as boost, cast(0 as bigint) as categories, cast(null as string) as title
from fit.new_catalogue
where false
