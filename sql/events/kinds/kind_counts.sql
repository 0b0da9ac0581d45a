-- One row per kind and meaning: its events, returned quantities aside. There are at most a thousand.
select coalesce(kind, '') as kind, meaning, weight, is_goal, count_if(coalesce(quantity, 1) > 0) as events
from weighed_events
group by coalesce(kind, ''), meaning, weight, is_goal
order by count(*) desc, 1, 2
limit 1000
