-- `taken_pairs`, with only each user's latest longest_history() items. In a log of long histories, items are compared by these.
with placed as (
    select user_id, item_id, row_number() over (partition by user_id order by min(age), bytewise(item_id)) as place
    from taken_interactions
    where user_id is not null
    group by user_id, item_id
)

select taken_pairs.item_id, item_key, user_key, rating, x, taste
from taken_pairs
join placed on placed.user_id = taken_pairs.user_id and placed.item_id = taken_pairs.item_id
where place <= longest_history()
