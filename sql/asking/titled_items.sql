-- The items whose title was given where an id is expected.
select titles.item_text
from titles
where lower(titles.title) = lower($title)
order by titles.item_text
limit 5
