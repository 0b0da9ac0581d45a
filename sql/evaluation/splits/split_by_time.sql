-- One row per pair, as it stood at the cut. It is hidden only if its first rating came at or after the cut.
-- A rating with no time counts as old.
-- input: evaluated
with every_rating as (
    select cast(user_id as string) as user_text, cast(item_id as string) as item_text, rating, rated_at
    from ratings
    where abs(rating) < 1e15
    union all
    select user_id, item_id, rating, rated_at
    from sqlrec_superseded
),

earlier as (
    select
        user_text,
        item_text,
        rating,
        rated_at,
        row_number() over (partition by user_text, item_text order by rated_at desc nulls last, rating desc) as recency
    from every_rating
    where coalesce(rated_at < cast($after as timestamp), true)
)

select
    evaluated.user_id,
    evaluated.item_id,
    coalesce(earlier.rating, evaluated.rating) as rating,
    case when earlier.rating is null then evaluated.rated_at else earlier.rated_at end as rated_at,
    coalesce(evaluated.rated_at >= cast($after as timestamp), false) and earlier.rating is null as is_hidden
from evaluated
left join earlier on earlier.user_text = cast(evaluated.user_id as string)
    and earlier.item_text = cast(evaluated.item_id as string)
    and earlier.recency = 1
    and evaluated.rated_at >= cast($after as timestamp)
