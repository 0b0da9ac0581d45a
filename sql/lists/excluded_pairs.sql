-- One row per target and item that --exclude names, or that the target has refused.
-- input: targets, exclusions
with barred as (
    select user_text, item_text from exclusions where $has_exclusions
    union all
    select cast(user_id as string) as user_text, cast(item_id as string) as item_text
    from judged_interactions
    where $reads_events and is_refused = 1
)

select distinct targets.target, listable_items.item_key
from barred
join targets on cast(targets.user_id as string) = barred.user_text
join listable_items on cast(listable_items.item_id as string) = barred.item_text
