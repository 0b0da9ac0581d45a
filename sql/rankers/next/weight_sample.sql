-- One row per sampled target, candidate and link that reaches it. The weights maximise the softmax likelihood of
-- the held_out_items among these candidates: each link's best 40, the items that stand best on their own, and every
-- $stride-th of the rest, which stands for that many.
with reached as (
    select *, row_number() over (
        partition by target, link order by weight_key(of_last + of_recent + of_all, item_key) desc
    ) as place
    from signals
),

standing as (
    select
        item_key,
        least(
            popularity_rank,
            row_number() over (order by significant(lately) desc, item_key),
            row_number() over (order by significant(just_now) desc, item_key)
        ) as place
    from catalogue
),

true_pairs as (
    select event_targets.target, catalogue.item_key, row_number() over (
        partition by event_targets.target order by draw(concat('truth:', catalogue.item_key))
    ) as turn
    from held_out_items
    join event_targets on event_targets.user_id = held_out_items.user_id
    join catalogue on catalogue.item_id = held_out_items.item_id
),

proposed as (
    select target, item_key, 1 as is_true, 1 as stands_for, 0 as has_had from true_pairs where turn <= 100
    union all
    select target, item_key, 0, 1, 0 from reached where place <= 40
    union all
    select event_targets.target, standing.item_key, 0, 1, 0 from event_targets cross join standing where place <= 40
    union all
    select event_targets.target, catalogue.item_key, 0, $stride, 0
    from event_targets
    join catalogue on catalogue.item_key % $stride = event_targets.target % $stride
    union all
    select target, item_key, 0, 1, 1 from target_history where not $offers_repeats and has_had = 1
),

chosen as (
    select target, item_key, max(is_true) as is_true, min(stands_for) as stands_for
    from proposed
    group by target, item_key
    having max(has_had) = 0
)

select
    chosen.target,
    chosen.item_key,
    chosen.is_true,
    chosen.stands_for,
    cast(catalogue.n as double) as n,
    catalogue.lately,
    catalogue.just_now,
    coalesce(reached.link, 0) as link,
    coalesce(reached.of_last, 0) as of_last,
    coalesce(reached.of_recent, 0) as of_recent,
    coalesce(reached.of_all, 0) as of_all
from chosen
join catalogue on catalogue.item_key = chosen.item_key
left join reached on reached.target = chosen.target and reached.item_key = chosen.item_key
