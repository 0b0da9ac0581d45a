-- One row per item and other that two hops from it reach: the chance of ending there.
select one.via_item_key, two.item_key, 4 as link, sum(one.chance * two.chance) as weight, two.item_key as turn
from hops as one
join via_items on via_items.item_key = one.via_item_key
join hops as two on two.via_item_key = one.item_key
where two.item_key <> one.via_item_key
group by one.via_item_key, two.item_key
