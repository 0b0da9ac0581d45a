-- One row per place in one list for all the targets. A group of strangers gets a visitor's list.
-- input: ranks, requests
with placed as (
    select rank, item_id, score, prediction, basis from ranks(eligible => group_scores) where $members > 0
    union all
    select rank, item_id, score, prediction, basis
    from visitor_ranks(asking_users => anybody, bars_pairs => false, ranges => 0)
    where $members = 0
)

select
    requests.user_id,
    placed.rank,
    placed.item_id,
    titles.title,
    placed.score,
    placed.prediction,
    placed.basis
from placed
cross join requests
left join titles on titles.item_text = cast(placed.item_id as string)
where placed.rank <= $n and ($members > 0 or not $offers_only_repeats)
order by placed.rank
