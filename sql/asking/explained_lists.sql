-- One row per user asked about and place in their list, with its reason. Visitors get the popular items.
-- input: requests, visitors
with lists as (
    select position, requests.user_id, rank, item_id, score, prediction, basis, reason, via_item_id
    from requests
    join top_lists as known on cast(known.user_id as string) = cast(requests.user_id as string)
    union all
    select position, visitors.user_id, rank, item_id, score, prediction, basis, $visitors_reason, null
    from visitors
    cross join ranked(item_scores => popularity_scores, targets => anybody)
    where not $has_exclusions and rank <= $n
    union all
    select position, visitors.user_id, rank, item_id, score, prediction, basis, $visitors_reason, null
    from visitors
    join ranked(item_scores => popularity_scores, targets => visitors) on ranked.target = visitors.target
    where $has_exclusions and rank <= $n
)

select user_id, rank, item_id, titles.title, score, prediction, basis, reason, via_item_id
from lists
left join titles on titles.item_text = cast(lists.item_id as string)
order by position, rank
