-- A macro's argument has no type of its own.
-- faster form of: given_items
select position, cast_to_type(item_text, item_id) as item_id
from (
    select unnest(texts) as item_text, generate_subscripts(texts, 1) as position
    from (select cast(sqlrec_item_ids as varchar[]) as texts) as given
) as listed
cross join (select any_value(item_id) as item_id from ratings where false) as typed
