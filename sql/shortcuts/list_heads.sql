-- One row per target and item that may reach their first $n with no link to it. No link lowers a score, so only the
-- first few by their standings can: one more for each item that is closed to the target, and $spare more.
-- input: standings, open_targets?
with boosted as (
    select '' as range_key, item_key, standing, cast(null as string) as category from standings where not $has_item_rules
    union all
    select '' as range_key, standings.item_key, standing * boost as standing, category
    from standings
    join item_rules on item_rules.item_key = standings.item_key
    where $has_item_rules and $ranges = 0
    union all
    select range_key, standings.item_key, standing * boost as standing, category
    from standings
    join item_rules on item_rules.item_key = standings.item_key
    join range_items on range_items.item_key = standings.item_key
    where $ranges > 0
),

in_categories as (
    select
        range_key,
        item_key,
        significant(standing) as rounded,
        case when $at_most > 0 and category is not null
            then row_number() over (partition by range_key, category order by significant(standing) desc, item_key) - $at_most
            else 0
        end as past_the_cap
    from boosted
),

needed as (
    select
        range_key,
        item_key,
        greatest(
            past_the_cap,
            sum(case when past_the_cap <= 0 then 1 else 0 end) over (partition by range_key order by rounded desc, item_key) - $n
        ) as closed_before_it_counts
    from in_categories
),

closed as (
    select target, $spare as amount, '' as range_key from targets
    union all
    select target, 1, '' from target_history where not $offers_repeats
    union all
    select target, 1, '' from excluded_pairs where $bars_pairs
    union all
    select target, 0, range_key from range_terms where $ranges > 0
),

per_target as (
    select closed.target, sum(amount) as amount, max(range_key) as range_key
    from closed
    join open_targets on open_targets.target = closed.target
    group by closed.target
)

select per_target.target, needed.item_key
from per_target
join needed on needed.range_key = per_target.range_key and needed.closed_before_it_counts <= per_target.amount
where needed.closed_before_it_counts <= (select max(amount) from per_target)
