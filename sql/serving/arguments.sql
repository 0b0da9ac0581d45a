-- What the functions' files share. A call's arguments are `sqlrec_user_id`, `sqlrec_item_ids` and `sqlrec_n`.

create macro called_n() as coalesce(sqlrec_n, 10);

-- Whose events a basket's items are taken for. It can be read as an id of any type.
create macro nobody() as '00000000000000000000000000000000';
