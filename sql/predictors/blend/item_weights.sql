-- One row per item and item whose rating speaks for it, with a weight for each of the three item
-- terms. Weights are in units of the term's regulariser, which is a multiple of its typical weight.
-- stored as: item_weights
-- indexed by: via_item_key
with weights as (
    select other as via_item_key, subject as item_key, 'rated_alike' as term, power(similarity, 2) as weight
    from item_links
    union all
    select other, subject, 'same_raters', power(similarity, 4)
    from cooccurring_items
    union all
    select via_item_key, item_key, 'ease', weight
    from ease_weights
    where weight > 0
),

regularisers as (
    select term, $caution * exp(avg(ln(weight))) as amount
    from weights
    group by term
)

select
    weights.via_item_key,
    weights.item_key,
    sum(case weights.term when 'rated_alike' then weights.weight / regularisers.amount else 0 end) as rated_alike,
    sum(case weights.term when 'same_raters' then weights.weight / regularisers.amount else 0 end) as same_raters,
    sum(case weights.term when 'ease' then weights.weight / regularisers.amount else 0 end) as ease
from weights
join regularisers on regularisers.term = weights.term
group by weights.via_item_key, weights.item_key
order by weights.via_item_key
