-- One row per user asked about and place in their list, with its reason.
with lists as (
    select requests.position, requests.user_id, known.rank, known.item_id, known.score, known.prediction, known.basis
    from requests
    join known_lists as known on cast(known.user_id as string) = cast(requests.user_id as string)
    union all
    select requests.position, requests.user_id, new.rank, new.item_id, new.score, new.prediction, new.basis
    from requests
    join visitor_lists as new on new.user_id = requests.user_id
)

select
    lists.user_id,
    lists.rank,
    lists.item_id,
    titles.title,
    lists.score,
    lists.prediction,
    lists.basis,
    case
        when lists.basis = 'unknown_user' then 'popular with everyone'
        else 'because you rated ' || strongest_causes.cause
    end as reason
from lists
left join titles on titles.item_text = cast(lists.item_id as string)
left join strongest_causes on cast(strongest_causes.user_id as string) = cast(lists.user_id as string)
    and strongest_causes.item_id = lists.item_id
order by lists.position, lists.rank
