-- One row per ranked user: how well their list found what they liked. A user with no list scores 0.
with found as (
    select
        relevant.user_id,
        cast(listed.rank as double) as rank,
        cast(row_number() over (partition by relevant.user_id order by relevant.item_id) as double) as ideal_rank
    from relevant
    left join listed on cast(listed.user_id as string) = relevant.user_id
        and cast(listed.item_id as string) = relevant.item_id
        and listed.rank <= :n
)

select
    user_id,
    coalesce(sum(1 / ln(1 + rank)), 0) / sum(case when ideal_rank <= :n then 1 / ln(1 + ideal_rank) end) as ndcg,
    cast(count(rank) as double) / count(*) as recall,
    cast(count(rank) as double) / :n as hit_share
from found
group by user_id
