-- One row: what the ratings hold, and how many rows current_ratings leaves out.
with stored as (
    select
        count(*) as n,
        count(*) filter (where user_id is not null and item_id is not null and abs(rating) < 1e15) as usable
    from ratings
),

counted as (
    select
        count(*) as n,
        count(distinct user_id) as users,
        count(distinct item_id) as items,
        min(rating) as lowest,
        max(rating) as highest
    from current_ratings
)

select
    counted.n as ratings,
    counted.users,
    counted.items,
    counted.lowest,
    counted.highest,
    stored.usable - counted.n as repeated_rows,
    stored.n - stored.usable as unusable_rows
from counted
cross join stored
