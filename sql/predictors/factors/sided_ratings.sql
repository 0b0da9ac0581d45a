-- One row per rating, seen from the $side whose turn it is. The two halves of a sweep share every other file.
select user_key as subject, item_key as feature, x from factor_ratings where $side = 'user'
union all
select item_key as subject, user_key as feature, x from factor_ratings where $side = 'item'
