-- One row per pair and time before its latest: the rating that the pair had by then.
with running as (
    select
        user_id,
        item_id,
        case $duplicates
            when 'mean' then avg(rating) over so_far
            when 'sum' then sum(rating) over so_far
            else rating
        end as rating,
        rated_at,
        lead(rated_at) over so_far as next_at
    from accepted
    where $duplicates <> 'first' and rating is not null
    window so_far as (partition by user_id, item_id order by rated_at nulls first, file, line)
)

select user_id, item_id, rating, rated_at
from running
where next_at is not null and next_at is distinct from rated_at
