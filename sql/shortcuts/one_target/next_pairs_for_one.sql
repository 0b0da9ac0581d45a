-- `next_candidates` and `next_sums` for one target, with no join on the target. What a habit adds goes through the GROUP BY.
-- Unless it $goes_deep, it keeps only the candidates.
-- supplies: attributed_pairs otherwise
with unlinked as (
    select item_key, 1 as is_free, 0 as is_favoured, had, habit_part() as habit from habits
    union all
    select item_key, 1, 0, 0, 0 from item_signals where is_head
    union all
    select item_key, 1, 1, 0, 0 from favoured_items where $has_segments
),

reached as (
    select
        item_key, 0 as is_free, 0 as is_favoured, 0 as had, 0 as habit,
        again_last, again_recent, again_all, together, follows, near, walk, alike, strength
    from links_of_one
    union all
    select *, 0, 0, 0, 0, 0, 0, 0, 0, 0 from unlinked
),

summed as (
    select
        item_key, summed_links(), max(is_free) as is_free, max(is_favoured) as is_favoured, max(had) as has_had, sum(habit) as habit,
        pull_key() as pull
    from reached
    group by item_key
),

judged as (
    select *, is_a_candidate(true) as is_candidate, max(is_favoured) over (partition by true) as in_a_segment
    from summed
)

select * from judged where is_candidate or $goes_deep
