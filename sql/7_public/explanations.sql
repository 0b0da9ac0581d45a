-- One row per pair and part of its prediction: where it starts from, and each rating that moved it.
with parts as (
    select
        asked.asker,
        asked.item_id,
        'baseline' as source,
        cast(null as int) as via_user_key,
        cast(null as int) as via_item_key,
        case when pooled.support is null then asked.baseline else asked.anchor end as contribution
    from asked
    left join pooled on pooled.asker = asked.asker and pooled.item_key = asked.item_key
    union all
    select
        asked.asker,
        asked.item_id,
        contributions.source,
        case when contributions.source <> 'similar_item' then contributions.via_user_key end,
        case when contributions.source <> 'similar_user' then contributions.via_item_key end,
        asked.spread * contributions.lift
    from asked
    join contributions on contributions.asker = asked.asker and contributions.item_key = asked.item_key
)

select
    parts.asker as user_id,
    parts.item_id,
    parts.source,
    user_profiles.user_id as via_user_id,
    item_profiles.item_id as via_item_id,
    parts.contribution
from parts
left join user_profiles on user_profiles.user_key = parts.via_user_key
left join item_profiles on item_profiles.item_key = parts.via_item_key
