-- One row per user whose list a new item may change: their history leads to it, or their first $n go past the shortlist.
select targets.user_id
from habits
join links on links.via_item_key = habits.item_key
join new_items on new_items.item_key = links.item_key
join targets on targets.target = habits.target
where strength >= least_strength
union
select user_id from targets where target in (select target from deep_targets(has_item_rules => false))
