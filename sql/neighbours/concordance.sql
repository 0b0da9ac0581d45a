-- One row per ordered pair of users with a co-rating: how often their tastes agree, raw and shrunk.
-- input: tastes
with counted as (
    select
        one.user_id,
        another.user_id as other_id,
        count(*) as overlap,
        count(*) filter (where one.taste = another.taste) as concordant
    from tastes as one
    join tastes as another on another.item_id = one.item_id
    where another.user_id <> one.user_id
    group by one.user_id, another.user_id
)

select
    user_id,
    other_id,
    overlap,
    concordant,
    cast(concordant as double) / overlap as ratio,
    shrunk_ratio(concordant, overlap, cast($user_alpha as double), $user_beta) as ebcr
from counted
