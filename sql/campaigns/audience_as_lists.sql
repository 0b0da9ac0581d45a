-- One row per user of an audience, as a list of its one item.
-- input: chosen_users
select
    user_id, rank, catalogue.item_id, titles.title, score,
    cast(null as double) as prediction, cast(null as string) as basis, reason, via_item_id
from chosen_users
join catalogue on catalogue.item_key = $item_key
left join titles on titles.item_text = cast(catalogue.item_id as string)
