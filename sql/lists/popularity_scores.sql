-- `item_scores` for those of whom nothing is known: each item's number of users.
-- input: targets
select
    targets.target,
    listable_items.item_key,
    listable_items.item_id,
    cast(listable_items.n as double) as score,
    case when $predictor <> 'none' then clip($mean + item_profiles.bias) end as prediction,
    'unknown_user' as basis,
    1 as total
from targets
cross join listable_items
left join item_profiles on item_profiles.item_id = listable_items.item_id
