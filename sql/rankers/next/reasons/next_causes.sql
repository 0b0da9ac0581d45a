-- One row per pair and part of the logarithm of its score. A kind of link's part is shared among the target's items that
-- lead there. Unless $scaled, the parts that no reason would cite are left out.
-- input: target_pairs?
-- supplies: causes when $ranker = 'next'
with led as (
    select habits.target, links.*, again_last, again_recent, again_all
    from habits
    join links on links.via_item_key = habits.item_key
    join target_pairs on target_pairs.target = habits.target and target_pairs.item_key = links.item_key
    where strength >= least_strength
),

summed as (
    select target, item_key, summed_links() from led group by target, item_key
),

by_link as (
    select led.target, led.item_key, via_item_key, parts_by_link()
    from led
    join summed on summed.target = led.target and summed.item_key = led.item_key
),

shared as (
    select
        target,
        item_key,
        via_item_key,
        signal,
        case signal
            when 'together' then together when 'follows' then follows when 'near' then near when 'walk' then walk else alike
        end as contribution
    from by_link
    cross join (values ('together'), ('follows'), ('near'), ('walk'), ('alike')) as kinds (signal)
),

parts as (
    select * from shared
    union all
    select habits.target, habits.item_key, habits.item_key, 'again', case when $scaled then habit_part() else cited_habit() end
    from habits
    join target_pairs on target_pairs.target = habits.target and target_pairs.item_key = habits.item_key
)

select target, item_key, via_item_key, signal, contribution from parts where contribution <> 0
union all
select target, item_key, cast(null as int), signal, contribution from uncited_parts where $scaled
