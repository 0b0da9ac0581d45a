-- One row per target and item: the links that reach it from their history, summed under each of the history's three
-- weightings, and how much their segments favour it. The candidates are the items that are linked or favoured, the
-- target's own, and the heads. `target_pairs` names the other items that are wanted.
-- input: target_pairs?
with unlinked as (
    select target, item_key, habit_part() as habit, had, 0 as attribute, 0 as favour, 1 as is_candidate, 0 as is_named
    from habits
    union all
    select target, item_key, 0, 0, 0, 0, 1, 0 from targets cross join item_signals where is_head
    union all
    select targets.target, item_key, 0, 0, attribute, favour, 1, 0
    from (select user_id, cells, names_in(cells) as name from users) as member
    join targets on targets.user_id = member.user_id
    join segment_links on segment_links.name = member.name and segment_links.content = cell(member.cells, member.name)
    where $has_segments
    union all
    select targets.target, catalogue.item_key, 0, 0, 0, 0, 0, 1
    from targets
    cross join catalogue
    join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
),

reached as (
    select
        target, links.item_key, 0 as habit, 0 as had, 0 as attribute, 0 as favour, 1 as is_candidate, 0 as is_named,
        again_last as of_last, again_recent as of_recent, again_all as of_all, together, follows, near, walk, alike
    from habits
    join links on links.via_item_key = habits.item_key
    where leads_on
    union all
    select *, 0, 0, 0, 0, 0, 0, 0, 0 from unlinked
)

select
    target,
    item_key,
    sum(of_last * together) as together_last, sum(of_recent * together) as together_recent, sum(of_all * together) as together_all,
    sum(of_last * follows) as follows_last, sum(of_recent * follows) as follows_recent, sum(of_all * follows) as follows_all,
    sum(of_last * near) as near_last, sum(of_recent * near) as near_recent, sum(of_all * near) as near_all,
    sum(of_last * walk) as walk_last, sum(of_recent * walk) as walk_recent, sum(of_all * walk) as walk_all,
    sum(of_last * alike) as alike_last, sum(of_recent * alike) as alike_recent, sum(of_all * alike) as alike_all,
    each_attribute(max(case when $has_segments and attribute = k then favour else 0 end) as segment_k),
    sum(habit) as habit,
    max(had) as has_had,
    max(is_candidate) as is_candidate,
    max(is_named) as is_named
from reached
group by target, item_key
