-- One row per target and item that --exclude names, or that the target has refused.
-- input: exclusions, verdicts, asking_users
with barred as (
    select user_text, item_text from exclusions where $has_exclusions
    union all
    select cast(user_id as string) as user_text, cast(item_id as string) as item_text from verdicts where is_refused = 1
)

select distinct targets.target, catalogue.item_key
from barred
join asking_users as targets on cast(targets.user_id as string) = barred.user_text
join catalogue on cast(catalogue.item_id as string) = barred.item_text
