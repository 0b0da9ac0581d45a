-- One row per item.
select item_id as id, item_key as subject, n
from item_profiles
