-- The items whose title was given where an id is expected.
select titles.item_text
from titles
join requests on lower(cast(requests.item_id as string)) = lower(titles.title)
order by titles.item_text
limit 5
