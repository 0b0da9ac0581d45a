-- One row for each of the five items that the user who is asked about took last.
select coalesce(titles.title, cast(taken.item_id as string)) as title, count(distinct taken.age) as times
from taken_interactions as taken
left join titles on titles.item_text = cast(taken.item_id as string)
group by taken.item_id, titles.title
order by min(taken.age), bytewise(taken.item_id)
limit 5
