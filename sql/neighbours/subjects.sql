-- One row per user, or per item. Pair statistics speak of subjects and their features, so that one text
-- serves either $side.
select user_id as id, user_key as subject from user_keys where $side = 'user'
union all
select item_id as id, item_key as subject from catalogue where $side = 'item'
