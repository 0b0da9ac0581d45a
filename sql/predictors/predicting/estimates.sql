-- One row per pair: the evidence back on the rating scale, or else the baseline.
-- input: pooled
select
    baselines.target,
    baselines.item_key,
    baselines.item_id,
    clip(coalesce(baselines.anchor + baselines.spread * pooled.shift, baselines.baseline)) as prediction,
    coalesce(pooled.support, 0) as support,
    coalesce(pooled.basis, 'baseline') as basis,
    target_ratings.rating,
    pooled.disagreement,
    baselines.user_ratings,
    baselines.item_ratings,
    baselines.user_scatter,
    baselines.item_scatter
from baselines
left join pooled on pooled.target = baselines.target and pooled.item_key = baselines.item_key
left join target_ratings on target_ratings.target = baselines.target and target_ratings.item_key = baselines.item_key
