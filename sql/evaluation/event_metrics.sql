-- One row per test user of one split: how a list did, on all their held_out_items, and on the new and the repeats apart.
-- input: listed
with found as (
    select
        held_out_items.user_id,
        held_out_items.is_repeat,
        gain(listed.rank) as gain,
        gain(row_number() over (partition by held_out_items.user_id order by held_out_items.item_id)) as best_gain,
        gain(row_number() over (partition by held_out_items.user_id, held_out_items.is_repeat order by held_out_items.item_id)) as best_of_its_kind
    from held_out_items
    left join listed on listed.user_id = held_out_items.user_id and listed.item_id = held_out_items.item_id
)

select
    cast($split_number as int) as split,
    cast(user_id as string) as user_id,
    sum(gain) / sum(best_gain) as ndcg,
    cast(count_if(gain > 0) as double) / count(*) as recall,
    cast(count_if(gain > 0) as double) / $n as hit_share,
    sum(gain) filter (where not is_repeat) / sum(best_of_its_kind) filter (where not is_repeat) as new_ndcg,
    sum(gain) filter (where is_repeat) / sum(best_of_its_kind) filter (where is_repeat) as repeat_ndcg,
    cast(null as double) as pairs,
    cast(null as double) as absolute_error,
    cast(null as double) as squared_error
from found
group by user_id
