-- One row per user and item that a list should have foreseen, and whether they had had it before.
select
    user_id,
    item_id,
    max(case when part <> 'test' and coalesce(quantity, 1) > 0 then is_goal(kind) else 0 end) = 1
        and sum(case when part <> 'test' then coalesce(quantity, 1) else 0 end) > 0 as is_repeat
from event_split
where user_id is not null
group by user_id, item_id
having max(case when part = 'test' and coalesce(quantity, 1) > 0 then is_goal(kind) else 0 end) = 1
    and sum(case when part = 'test' then coalesce(quantity, 1) else 0 end) > 0
