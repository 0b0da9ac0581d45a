-- One row per user whose list might change if the items outside their shortlist were scored too.
select targets.user_id
from targets
cross join (select coalesce(max(n), 0) as n from catalogue where popularity_rank > $popular) as left_out
left join shortlist as weakest on weakest.target = targets.target and weakest.place = $shortlist
left join list_places on list_places.target = targets.target and list_places.rank = $n
where list_places.score is null or list_places.score <= 1.000001 * appeal(greatest(weakest.affinity, 0), left_out.n)
