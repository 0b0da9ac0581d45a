-- One row per item and each of its 30 best `near` links, scaled to add up to 1.
select via_item_key, item_key, weight / sum(weight) over (partition by via_item_key) as chance
from history_links
where link = 3 and place <= 30
