-- One row per user and item that a list should have foreseen, and whether they had had it before. Both go by goal
-- events, net of returns.
with counted as (
    select
        user_id,
        item_id,
        part,
        case
            when quantity <= 0 then quantity
            when weight < 0 and meaning = 'return' then -coalesce(quantity, 1)
            when weight > 0 and is_goal = 1 then coalesce(quantity, 1)
            else 0
        end as taken
    from weighed_interactions(unweighed => event_split)
    where user_id is not null
)

select user_id, item_id, sum(case when part <> 'test' then taken else 0 end) > 0 as is_repeat
from counted
group by user_id, item_id
having sum(case when part = 'test' then taken else 0 end) > 0
