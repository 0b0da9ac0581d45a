-- One row per sampled target, candidate and signal that reaches it. The driver maximises the softmax likelihood of
-- the held-out items among these candidates: each signal's best 40, and every $stride-th of the rest, which stands
-- for that many. A candidate that no signal reaches has the signal_key 0. The rows of target 0 hold each
-- candidate's own signals, with x in `of_all`.
with reached as (
    select *, row_number() over (
        partition by target, signal_key order by weight_key(of_last + of_recent + of_all, item_key) desc
    ) as place
    from link_signals
),

best_on_their_own as (
    select distinct item_key
    from (
        select item_key, row_number() over (partition by signal order by significant(x) desc, item_key) as place
        from item_signals
    ) as placed
    where place <= 40
),

hits as (
    select targets.target, catalogue.item_key, row_number() over (
        partition by targets.target order by draw(concat('truth:', catalogue.item_key))
    ) as turn
    from held_out_items
    join targets on targets.user_id = held_out_items.user_id
    join catalogue on catalogue.item_id = held_out_items.item_id
),

proposed as (
    select target, item_key, 1 as is_hit, 1 as stands_for, 0 as has_had from hits where turn <= 100
    union all
    select target, item_key, 0, 1, 0 from reached where place <= 40
    union all
    select target, item_key, 0, 1, 0 from targets cross join best_on_their_own
    union all
    select targets.target, catalogue.item_key, 0, $stride, 0
    from targets
    join catalogue on catalogue.item_key % $stride = targets.target % $stride
    union all
    select target, item_key, 0, 1, 1 from target_history where not $offers_repeats and has_had = 1
),

chosen as (
    select target, item_key, max(is_hit) as is_hit, min(stands_for) as stands_for
    from proposed
    group by target, item_key
    having max(has_had) = 0
)

select
    chosen.target,
    chosen.item_key,
    chosen.is_hit,
    chosen.stands_for,
    coalesce(reached.signal_key, 0) as signal_key,
    coalesce(reached.of_last, 0) as of_last,
    coalesce(reached.of_recent, 0) as of_recent,
    coalesce(reached.of_all, 0) as of_all
from chosen
left join reached on reached.target = chosen.target and reached.item_key = chosen.item_key
union all
select 0, item_key, 0, 0, signal_key, 0, 0, x
from item_signals
join signal_weights on signal_weights.signal = item_signals.signal
where item_key in (select item_key from chosen)
