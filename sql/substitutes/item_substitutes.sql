-- One row per item and substitute that the rules let through as they are now, the best first.
-- input: open_items?
select
    substitutes.item_id,
    row_number() over (partition by substitutes.item_id order by place) as rank,
    substitutes.other_id,
    min(items.title) as title,
    substitutes.similarity
from substitutes
join open_items on open_items.item_id = substitutes.other_id
left join items on joinable(items.item_id) = joinable(substitutes.other_id)
group by substitutes.item_id, place, substitutes.other_id, substitutes.similarity
