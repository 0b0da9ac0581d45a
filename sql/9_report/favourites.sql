-- One row for each of the five items that the user who is asked about rated highest.
select coalesce(titles.title, cast(scores.item_id as string)) as title, scores.rating
from scores
join requests on cast(requests.user_id as string) = cast(scores.user_id as string)
left join item_profiles on item_profiles.item_key = scores.item_key
left join titles on titles.item_text = cast(scores.item_id as string)
order by scores.rating desc, item_profiles.popularity_rank nulls last
limit 5
