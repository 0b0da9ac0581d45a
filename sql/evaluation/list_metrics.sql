-- One row per ranked user: how well their list found what they liked. A user with no list scores 0.
-- input: listed
with found as (
    select
        relevant_items.user_id,
        cast(listed.rank as double) as rank,
        cast(row_number() over (partition by relevant_items.user_id order by relevant_items.item_id) as double) as ideal_rank
    from relevant_items
    left join listed on cast(listed.user_id as string) = relevant_items.user_id
        and cast(listed.item_id as string) = relevant_items.item_id
        and listed.rank <= $n
)

select
    user_id,
    sum(gain(rank)) / sum(gain(ideal_rank)) as ndcg,
    cast(count(rank) as double) / count(*) as recall,
    cast(count(rank) as double) / $n as hit_share
from found
group by user_id
