-- One row per user and item that a list should have foreseen, and whether they had had it before. Both go by goal
-- events, net of returns.
with counted as (
    select
        user_id,
        item_id,
        part,
        case
            when quantity <= 0 then quantity
            when kinds.weight < 0 and kinds.meaning = 'return' then -coalesce(quantity, 1)
            when kinds.weight > 0 and kinds.is_goal = 1 then coalesce(quantity, 1)
            else 0
        end as taken
    from event_split
    join event_kinds as kinds on kinds.kind = coalesce(event_split.kind, '')
    where user_id is not null
)

select user_id, item_id, sum(case when part <> 'test' then taken else 0 end) > 0 as is_repeat
from counted
group by user_id, item_id
having sum(case when part = 'test' then taken else 0 end) > 0
