-- One row per user whose list might hold an item from beyond their reserve. No such item scores more than the reserve's last.
select targets.user_id
from targets
join reserves on reserves.user_id = targets.user_id and reserves.rank = $reserve
cross join (select min(boost) as least_boost, max(boost) as most_boost from item_rules) as boosts
left join list_places on list_places.target = targets.target and list_places.rank = $n
where coalesce(list_places.score - 1e-9 * abs(list_places.score) <= greatest(reserves.score * least_boost, reserves.score * most_boost), true)
