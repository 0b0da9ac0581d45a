-- One row for each of the five items that the user who is asked about rated highest.
-- input: requests
select coalesce(titles.title, cast(seen.item_id as string)) as title, seen.rating
from normalised_ratings as seen
join requests on cast(requests.user_id as string) = cast(seen.user_id as string)
left join catalogue on catalogue.item_key = seen.item_key
left join titles on titles.item_text = cast(seen.item_id as string)
order by seen.rating desc, catalogue.popularity_rank nulls last
limit 5
