-- One row per item and item whose rating speaks for it, with a weight for each of the three item
-- terms. Weights are in units of the term's regulariser, which is a multiple of its typical weight.
-- stored as: item_weights
-- indexed by: via_item_key
with weights as (
    select other as via_item_key, subject as item_key, 'taste' as term, power(similarity, 2) as weight
    from item_links
    union all
    select other, subject, 'audience', power(similarity, 4)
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
    sum(case weights.term when 'taste' then weights.weight / regularisers.amount else 0 end) as taste,
    sum(case weights.term when 'audience' then weights.weight / regularisers.amount else 0 end) as audience,
    sum(case weights.term when 'ease' then weights.weight / regularisers.amount else 0 end) as ease
from weights
join regularisers on regularisers.term = weights.term
group by weights.via_item_key, weights.item_key
order by weights.via_item_key
