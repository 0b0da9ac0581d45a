-- One row per link that is kept: each item's $keep heaviest of each kind. Of equals, the earlier `turn` goes first.
-- input: link_weights
with placed as (
    select *, row_number() over (partition by via_item_key, link order by weight_key(weight, turn) desc) as place
    from link_weights
    where weight > 0
)

select via_item_key, item_key, link, weight, cast(place as int) as place
from placed
where place <= $keep
