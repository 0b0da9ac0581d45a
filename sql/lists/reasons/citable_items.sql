-- One row per target and item of theirs that a reason may cite, with the most that they did: bought, chosen or viewed.
select target, item_key, verb from target_history where $by_events and is_citable = 1
union all
select target, item_key, 'rated' as verb
from target_ratings
where not $by_events and $predictor <> 'none' and rating >= $liked
union all
select target_users.target, item_profiles.item_key, min(verb) as verb
from taken_events
join target_users on target_users.user_id = taken_events.user_id
join item_profiles on item_profiles.item_id = taken_events.item_id
where not $by_events and $predictor = 'none' and is_citable = 1
group by target_users.target, item_profiles.item_key
