-- One row per item in a call's array.
select position, item_id from unnest(sqlrec_item_ids) with ordinality as given (item_id, position)
