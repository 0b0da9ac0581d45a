-- One row per sampled user and candidate, with its signals, and whether it is a hit. It has the shortlist, the first ten of
-- the two plain lists, and about 16 each of the other hits and the other candidates, which stand for those left out.
with hits as (
    select targets.target, catalogue.item_key, held.is_repeat
    from held_out_items as held
    join targets on targets.user_id = held.user_id
    join catalogue on catalogue.item_id = held.item_id
),

people as (
    select
        targets.target,
        sampled_users.fold,
        sampled_users.stands_for as users,
        count_if(not hits.is_repeat) as new_hits,
        count_if(hits.is_repeat) as repeat_hits
    from targets
    join sampled_users on sampled_users.user_id = targets.user_id
    left join hits on hits.target = targets.target
    group by targets.target, sampled_users.fold, sampled_users.stands_for
),

marks as (
    select target, item_key, 1 as is_hit, 0 as by_again, 0 as by_trending from hits
    union all
    select target, item_key, 0, row_number() over (partition by target order by times desc, age, item_key), 0
    from target_history
    union all
    select
        targets.target, item.item_key, 0, 0,
        row_number() over (partition by targets.target order by log_key(rising, item.item_key) desc)
    from targets
    cross join item_signals as item
    left join target_history as own on own.target = targets.target and own.item_key = item.item_key
    where is_head and is_learned(coalesce(own.has_had, 0))
),

marked as (
    select target, item_key, max(is_hit) as is_hit, max(by_again) as by_again, max(by_trending) as by_trending
    from marks
    where by_again <= 10 and by_trending <= 10
    group by target, item_key
),

strided as (
    select
        signals.*, people.fold, people.users, people.new_hits, people.repeat_hits,
        coalesce(is_hit, 0) as is_hit,
        coalesce(by_again, 0) as by_again,
        coalesce(by_trending, 0) as by_trending,
        case
            when is_shortlisted or by_again > 0 or by_trending > 0 then 1
            when is_hit = 1 then 1 + cast(floor((people.new_hits + people.repeat_hits) / 16) as int)
            else 1 + cast(floor(pairs / 16) as int)
        end as stands_for
    from next_signals(target_pairs => target_history) as signals  -- No item is wanted but the candidates.
    join people on people.target = signals.target
    left join marked on marked.target = signals.target and marked.item_key = signals.item_key
)

select *
from strided
where (cast(item_key as bigint) * 7919 % 1000003 + target) % stands_for = 0
