-- One row per pair that passes --where and --only and is not excluded, with its score boosted. Rules come after any
-- ranker: here, and --at-most in `ranked`.
-- input: item_scores, pairs_in_range?
-- supplies: eligible otherwise
-- supplies: members_scores otherwise
with let_through as (
    select target, item_key, item_id, score, prediction, basis, cast(null as string) as category
    from item_scores
    where not $has_item_rules
    union all
    select
        scores.target, scores.item_key, scores.item_id, scores.score * item_rules.boost as score,
        scores.prediction, scores.basis, item_rules.category
    from item_scores as scores
    join item_rules on item_rules.item_key = scores.item_key
    join pairs_in_range on pairs_in_range.target = scores.target and pairs_in_range.item_key = scores.item_key
    where $has_item_rules
)

select * from let_through where not $bars_pairs
union all
select let_through.*
from let_through
left join excluded_pairs as excluded on excluded.target = let_through.target and excluded.item_key = let_through.item_key
where $bars_pairs and case when excluded.item_key is null then true else false end
