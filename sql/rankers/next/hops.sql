-- One row per item and each of its 30 best `near` links, scaled to add up to 1.
with near as (
    select via_item_key as owner, item_key as other, links.weight,
        row_number() over (partition by via_item_key order by weight_key(links.weight, item_key) desc) as place
    from links
    join signal_weights on signal_weights.signal_key = links.signal_key
    where signal_weights.signal = 'near'
)

select owner, other, weight / sum(weight) over (partition by owner) as chance
from near
where place <= 30
