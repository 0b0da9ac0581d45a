-- One row per pair and part of the logarithm of its score. A kind of link's part is shared among the target's items that
-- lead there. Unless $scaled, the parts that no reason would cite are left out.
-- input: target_pairs?
-- supplies: causes when $ranker = 'next'
with led as (
    select
        habits.target, links.item_key, links.via_item_key,
        again_last as of_last, again_recent as of_recent, again_all as of_all, together, follows, near, walk, alike
    from habits
    join links on links.via_item_key = habits.item_key
    join target_pairs on target_pairs.target = habits.target and target_pairs.item_key = links.item_key
    where leads_on
),

summed as (
    select
        target,
        item_key,
        sum(of_last * together) as together_last, sum(of_recent * together) as together_recent, sum(of_all * together) as together_all,
        sum(of_last * follows) as follows_last, sum(of_recent * follows) as follows_recent, sum(of_all * follows) as follows_all,
        sum(of_last * near) as near_last, sum(of_recent * near) as near_recent, sum(of_all * near) as near_all,
        sum(of_last * walk) as walk_last, sum(of_recent * walk) as walk_recent, sum(of_all * walk) as walk_all,
        sum(of_last * alike) as alike_last, sum(of_recent * alike) as alike_recent, sum(of_all * alike) as alike_all
    from led
    group by target, item_key
),

shared as (
    select
        led.target,
        led.item_key,
        via_item_key,
        signal,
        once(case signal
            when 'together' then together * per_link(together_last, together_recent, together_all)
            when 'follows' then follows * per_link(follows_last, follows_recent, follows_all)
            when 'near' then near * per_link(near_last, near_recent, near_all)
            when 'walk' then walk * per_link(walk_last, walk_recent, walk_all)
            when 'alike' then alike * per_link(alike_last, alike_recent, alike_all)
        end) as contribution
    from led
    join summed on summed.target = led.target and summed.item_key = led.item_key
    cross join (values ('together'), ('follows'), ('near'), ('walk'), ('alike')) as kinds (signal)
),

parts as (
    select * from shared
    union all
    select habits.target, habits.item_key, habits.item_key, 'again', habit_part()
    from habits
    join target_pairs on target_pairs.target = habits.target and target_pairs.item_key = habits.item_key
)

select target, item_key, via_item_key, signal, contribution from parts where contribution <> 0
union all
select target, item_key, cast(null as int), signal, contribution from uncited_parts where $scaled
