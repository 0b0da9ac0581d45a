-- One row per item and each of the 15 where two hops from it most often end, with the chance of that. A hop goes along one
-- of an item's 10 strongest links, in proportion to `near`.
-- input: via_items?
with hops as (
    select via_item_key, item_key, near / sum(near) over (partition by via_item_key) as chance
    from history_links
    where is_hop
),

walked as (
    select one.via_item_key, two.item_key, sum(one.chance * two.chance) as walk
    from hops as one
    join via_items on via_items.item_key = one.via_item_key
    join hops as two on two.via_item_key = one.item_key
    where two.item_key <> one.via_item_key
    group by one.via_item_key, two.item_key
),

weakest as (
    select via_item_key, nth_largest(weight_key(walk, item_key), 15) as kept from walked group by via_item_key
)

select walked.via_item_key, item_key, walk
from walked
join weakest on weakest.via_item_key = walked.via_item_key
where weight_key(walk, item_key) >= kept
