-- One row per pair that may be recommended, with its place in the target's list. Under --at-most, only the best of
-- each category get one, as in a greedy pass down the ranking. An item with no category is in none.
-- input: eligible
-- supplies: ranks otherwise
with kept as (
    select target, item_key, item_id, score, prediction, basis from eligible where $at_most = 0
    union all
    select target, item_key, item_id, score, prediction, basis
    from (
        select *, row_number() over (partition by target, category order by significant(score) desc, item_key) as turn
        from eligible
    ) as in_categories
    where $at_most > 0 and (turn <= $at_most or category is null)
)

select *, row_number() over (partition by target order by significant(score) desc, item_key) as rank
from kept
