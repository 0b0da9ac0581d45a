-- One row per user whose list might change if the items outside their shortlist were scored too.
select target_users.user_id
from target_users
cross join (select coalesce(max(n), 0) as n from item_profiles where popularity_rank > $popular) as left_out
left join shortlist as weakest on weakest.target = target_users.target and weakest.place = $shortlist
left join list_places on list_places.user_id = target_users.user_id and list_places.rank = $n
where list_places.score is null or list_places.score <= 1.000001 * appeal(greatest(weakest.affinity, 0), left_out.n)
