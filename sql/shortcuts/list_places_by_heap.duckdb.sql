-- A heap finds each target's nth best score, so that only the items that reach it, or tie with it, are sorted.
-- input: eligible
-- faster form of: list_places when $in_batch and $caps = 0
with scored as materialized (
    select target, item_key, item_id, score, prediction, basis from eligible
),

last_places as (
    select target, case when count(*) > $n then max(score, least($n, 999999))[-1] else min(score) end as score
    from scored
    group by target
)

select
    targets.target,
    targets.user_id,
    row_number() over (partition by scored.target order by significant(scored.score) desc, item_key) as rank,
    item_key,
    item_id,
    scored.score,
    prediction,
    basis
from scored
join last_places on last_places.target = scored.target
join targets on targets.target = scored.target
where scored.score >= last_places.score - 1e-9 * (abs(last_places.score) + $resolution)
qualify rank <= $n
