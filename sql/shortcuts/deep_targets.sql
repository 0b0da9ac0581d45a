-- One row per target whose first $n under `next` may not all be on their shortlist. The heads are everybody's
-- candidates, so it is at least as long as those that compete.
with closed as (
    select target, 0 as seen, 0 as heads, 0 as excluded from targets
    union all
    select target, 1, case when is_head and not is_learned(has_had) then 1 else 0 end, 0
    from target_history
    join item_signals on item_signals.item_key = target_history.item_key
    union all
    select target, 0, 0, 1 from excluded_pairs
)

select target, max(seen) as has_history
from closed
group by target
having $has_item_rules
    or $offers_repeats <> is_learned(1)
    or max(seen) = 0
    or $n + sum(excluded) > least(shortlist(), (select count_if(is_head) from item_signals) - sum(heads))
