-- Format 1's stored lists had no reasons.
select
    user_id, rank, item_id, score, prediction, basis,
    case when false then item_id end as via_item_id,
    cast(null as string) as reason
from fit.top_lists
order by user_id, rank
