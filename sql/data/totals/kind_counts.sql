-- One row per kind and meaning, for the thousand with most events.
select coalesce(kind, '') as kind, meaning, weight, is_goal, cast(sum(events) as bigint) as events
from weighed_interactions(unweighed => kind_samples)
group by coalesce(kind, ''), meaning, weight, is_goal
order by 5 desc, 1, 2
limit 1000
