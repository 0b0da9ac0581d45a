-- One row per user who has taken an item that leads to a new one, or who might be among the `deep_targets`.
-- input: fitted_ratings
select user_id
from fitted_ratings
where item_id in (
    select via.item_id
    from links
    join new_items on new_items.item_key = links.item_key
    join catalogue as via on via.item_key = links.via_item_key
)
union
select user_id
from user_keys
cross join (select count_if(is_head) as heads from item_signals) as counted
where $has_exclusions or $n > shortlist() or $n + case when is_learned(1) then 0 else n end > heads
