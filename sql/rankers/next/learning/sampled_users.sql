-- One row per user whom the driver learns from, who stands for those like them who were not drawn. There are up to
-- $most_users whose held-out items might be candidates. A chance must allow for the others too, and for those who did not
-- come back, so there are a fifth as many of them. The earlier half are one fold, and the later half the other.
with known as (
    select user_id, max(occasion_time) as active_at
    from taken_interactions
    where user_id is not null and ($split = 'after' or user_id in (select user_id from held_out_items))
    group by user_id
),

wanted as (
    select user_id, catalogue.item_key, is_head or is_repeat as is_at_hand
    from held_out_items
    join catalogue on catalogue.item_id = held_out_items.item_id
    join item_signals on item_signals.item_key = catalogue.item_key
),

at_hand as (
    select distinct user_id from wanted where is_at_hand
),

within_reach as (
    select user_id from at_hand
    union
    select wanted.user_id
    from wanted
    join taken_interactions as taken on taken.user_id = wanted.user_id
    join catalogue on catalogue.item_id = taken.item_id
    where not exists (select 1 from at_hand where at_hand.user_id = wanted.user_id)
        and exists (select 1 from links where links.via_item_key = catalogue.item_key and links.item_key = wanted.item_key)
),

drawn as (
    select
        known.user_id,
        case when within_reach.user_id is null then ceil($most_users / 5.0) else $most_users end as most,
        count(*) over (partition by within_reach.user_id is null) as users,
        ntile(2) over (partition by within_reach.user_id is null order by active_at nulls first, draw(concat('fold:', known.user_id))) - 1 as fold,
        row_number() over (partition by within_reach.user_id is null order by draw(concat('sampled:', known.user_id))) as turn
    from known
    left join within_reach on within_reach.user_id = known.user_id
)

select user_id, fold, greatest(cast(users as double) / most, 1) as stands_for
from drawn
where turn <= most
