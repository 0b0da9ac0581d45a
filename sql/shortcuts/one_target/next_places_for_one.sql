-- `next_places` for one target, with the items' own signals.
-- input: attributed_pairs
with summed as (
    select
        pairs.*, popular, trending, rising, trending_share, rising_share, adopted, newcomers, item_days,
        once(linked_part() + habit + standing_part() + attributes_part()) as total,
        is_candidate and is_learned(has_had) as competes
    from attributed_pairs as pairs
    join item_signals using (item_key)
),

placed as (
    select *, is_on_the_shortlist(true) as is_shortlisted from summed
)

select *, levels_of_the_list(true)
from placed
