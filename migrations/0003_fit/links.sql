-- The links of `next` stood in three tables, with a row for each kind.
with found as (
    select via_item_key, item_key, link as kind, weight from fit.history_links
    union all
    select via_item_key, item_key, 4, weight from fit.walk_links
    union all
    select via_item_key, item_key, 5, weight from fit.alike_links
),

paired as (
    select
        via_item_key,
        item_key,
        max(case kind when 1 then weight else 0 end) as together,
        max(case kind when 2 then weight else 0 end) as follows,
        max(case kind when 3 then weight else 0 end) as near,
        max(case kind when 4 then weight else 0 end) as walk,
        max(case kind when 5 then weight else 0 end) as alike
    from found
    group by via_item_key, item_key
),

of_item as (
    select via_item_key, link_totals() from paired group by via_item_key
)

select paired.*, link_strength() as strength
from paired
join of_item on of_item.via_item_key = paired.via_item_key
order by paired.via_item_key
