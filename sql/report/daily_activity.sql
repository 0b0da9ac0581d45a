-- One row per day that has events: how many, and how many of those repeat an item of their user's.
with marked as (
    select
        occurred_at,
        user_id is not null and age < max(age) over (partition by user_id, item_id, kind) as is_repeat
    from taken_interactions
)

select floor(epoch_of(occurred_at) / 86400) as day_number, count(*) as events, count_if(is_repeat) as repeats
from marked
where epoch_of(occurred_at) <= $latest
group by floor(epoch_of(occurred_at) / 86400)
order by day_number
