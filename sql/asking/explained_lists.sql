-- One row per user asked about and place in their list, with its reason. Visitors all get the same list,
-- but for those to whom some item is barred.
-- input: requests, visitor_reasons
with visitors_places as (
    select position, visitors.user_id, rank, item_key, item_id, score, prediction, basis
    from visitors
    cross join visitor_ranks(asking_users => anybody, bars_pairs => false, ranges => 0)
    where rank <= $n and visitors.target not in (select target from barred_visitors)
    union all
    select position, barred_visitors.user_id, rank, item_key, item_id, score, prediction, basis
    from barred_visitors
    join visitor_ranks(asking_users => barred_visitors) as ranked on ranked.target = barred_visitors.target
    where $has_barred_visitors and rank <= $n
),

lists as (
    select position, requests.user_id, rank, item_id, score, prediction, basis, reason, via_item_id
    from requests
    join top_lists as known on cast(known.user_id as string) = cast(requests.user_id as string)
    union all
    select position, user_id, rank, item_id, score, prediction, basis, reason, null
    from visitors_places as places
    join visitor_reasons on visitor_reasons.item_key = places.item_key
    where not $offers_only_repeats
)

select user_id, rank, item_id, titles.title, score, prediction, basis, reason, via_item_id
from lists
left join titles on titles.item_text = cast(lists.item_id as string)
order by position, rank
