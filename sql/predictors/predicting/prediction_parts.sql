-- One row per pair and part of its prediction: where it starts from, and each rating that moved it.
-- input: pooled, contributions
with parts as (
    select
        baselines.target,
        baselines.item_id,
        'baseline' as source,
        cast(null as int) as via_user_key,
        cast(null as int) as via_item_key,
        case when pooled.support is null then baselines.baseline else baselines.anchor end as contribution
    from baselines
    left join pooled on pooled.target = baselines.target and pooled.item_key = baselines.item_key
    union all
    select
        baselines.target,
        baselines.item_id,
        contributions.source,
        case when contributions.source <> 'similar_item' then contributions.via_user_key end,
        case when contributions.source not in ('similar_user', 'cluster') then contributions.via_item_key end,
        baselines.spread * contributions.shift
    from baselines
    join contributions on contributions.target = baselines.target and contributions.item_key = baselines.item_key
)

select
    parts.target,
    parts.item_id,
    parts.source,
    user_profiles.user_id as via_user_id,
    item_profiles.item_id as via_item_id,
    parts.contribution
from parts
left join user_profiles on user_profiles.user_key = parts.via_user_key
left join item_profiles on item_profiles.item_key = parts.via_item_key
