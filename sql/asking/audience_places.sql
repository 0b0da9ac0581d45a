-- One row for each of the $n targets with the highest score for the item.
-- input: eligible
with placed as (
    select
        row_number() over (order by significant(scores.score) desc, bytewise(targets.user_id)) as rank,
        targets.user_id,
        scores.*
    from eligible(item_scores => wanted_scores) as scores
    join targets on targets.target = scores.target
)

select * from placed where rank <= $n
