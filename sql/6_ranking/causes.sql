-- One row per pair and item of the user's that leads to it: its part of the score.
select
    scored.asker,
    scored.item_key,
    rank_links.via_item_key,
    rank_links.weight * scored.chance as contribution
from own_items
join rank_links on rank_links.via_item_key = own_items.item_key
join scored on scored.asker = own_items.asker and scored.item_key = rank_links.item_key
