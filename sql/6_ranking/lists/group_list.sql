-- One row per place in one list for all the askers. An item counts only if each of them may be offered it.
with joint as (
    select
        item_key,
        item_id,
        case :group when 'average' then avg(score) else min(score) end as score,
        case :group when 'average' then avg(prediction) else min(prediction) end as prediction,
        max(basis) as basis
    from scored
    group by item_key, item_id
    having count(*) = :members
),

placed as (
    select row_number() over (order by round(score * 1e12) desc, item_key) as rank, item_id, score, prediction, basis
    from joint
)

select requests.user_id, placed.rank, placed.item_id, placed.score, placed.prediction, placed.basis
from placed
cross join requests
where placed.rank <= :n
