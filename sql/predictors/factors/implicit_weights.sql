-- One row per feature: SVD++'s y, which is what having rated an item says of a user, or having been rated by a user
-- says of an item. It is as the latest `implicit_update` left it, and starts at 0.
-- input: weights_for_users, weights_for_items
select feature, each_k(cast(0 as double) as y_k) from other_factors where not $folding_in and $pass = 1
union all
select * from weights_for_users where not $folding_in and $pass > 1 and $side = 'user'
union all
select * from weights_for_items where not $folding_in and $pass > 1 and $side = 'item'
union all
select * from item_signs where $folding_in
