-- No rows: `next` read no attributes of users.
select 0 as attribute, cast(null as string) as name, cast(null as string) as content, item_key, lately as favour
from fit.new_catalogue
where false
