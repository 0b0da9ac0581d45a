-- One row per pair: the evidence back on the rating scale, or else the baseline.
select
    asked.asker,
    asked.item_key,
    asked.item_id,
    least(greatest(coalesce(asked.anchor + asked.spread * pooled.lift, asked.baseline), :low), :high)
        as prediction,
    coalesce(pooled.support, 0) as support,
    case when pooled.support is null then 'baseline' else 'neighbours' end as basis,
    own_items.rating,
    pooled.disagreement,
    asked.user_ratings,
    asked.item_ratings,
    asked.user_scatter,
    asked.item_scatter
from asked
left join pooled on pooled.asker = asked.asker and pooled.item_key = asked.item_key
left join own_items on own_items.asker = asked.asker and own_items.item_key = asked.item_key
