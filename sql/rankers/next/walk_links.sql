-- One row per item and other that two hops from it reach: the chance of ending there.
-- input: via_items?
-- supplies: link_weights when $links_from = 'walk'
with walked as (
    select one.owner, two.other, sum(one.chance * two.chance) as weight
    from hops as one
    join via_items on via_items.item_key = one.owner
    join hops as two on two.owner = one.other
    where two.other <> one.owner
    group by one.owner, two.other
)

select owner, other, 'walk' as signal, weight, weight_key(weight, other) as sort_key
from walked
