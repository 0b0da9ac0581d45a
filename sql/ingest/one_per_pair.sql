-- One row per pair. `last` is the latest in time, and else the last in the files; `first` likewise.
with aged as (
    select
        user_id,
        item_id,
        rating,
        rated_at,
        row_number() over (partition by user_id, item_id order by rated_at nulls first, file, line) as turn
    from accepted
)

select
    user_id,
    item_id,
    case $duplicates
        when 'first' then arg_min(rating, turn)
        when 'mean' then avg(rating)
        when 'sum' then sum(rating)
        else arg_max(rating, turn)
    end as rating,
    if($duplicates = 'first', arg_min_null(rated_at, turn), max(rated_at)) as rated_at
from aged
group by user_id, item_id
