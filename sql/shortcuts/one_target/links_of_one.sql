-- One row per link that one target's history follows. Their scores and their reasons both read it.
select links.*, again_last, again_recent, again_all, is_citable, verb, is_due
from habits
join links on links.via_item_key = habits.item_key
where strength >= least_strength
