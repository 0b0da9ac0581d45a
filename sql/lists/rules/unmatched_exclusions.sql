-- One row: how many excluded pairs name a user or an item that the schema does not have, and one such id of each side.
-- input: exclusions, requests
with named_users as (
    select cast(user_id as string) as user_text from ratings
    union
    select cast(user_id as string) from events
    union
    select cast(user_id as string) from requests
),

known_items as (
    select cast(item_id as string) as item_text from ratings
    union
    select cast(item_id as string) from events
    union
    select cast(item_id as string) from items
)

select
    count(*) as pairs,
    min(case when named_users.user_text is null then excluded.user_text end) as unknown_user,
    min(case when known_items.item_text is null then excluded.item_text end) as unknown_item
from (select distinct user_text, item_text from exclusions) as excluded
left join named_users on named_users.user_text = excluded.user_text
left join known_items on known_items.item_text = excluded.item_text
where named_users.user_text is null or known_items.item_text is null
