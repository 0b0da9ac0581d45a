-- One row per item that was taken, the one with most events just now first.
-- input: allowed_items?
with active as (
    select item_id, just_now from catalogue where $by_events and n > 0
    union all
    select item_id, just_now from item_activity where not $by_events
)

select
    row_number() over (order by weight_key(active.just_now, 0) desc, bytewise(active.item_id)) as rank,
    active.item_id,
    titles.title,
    active.just_now as score
from active
join allowed_items on allowed_items.item_id = active.item_id
left join titles on titles.item_text = cast(active.item_id as string)
where exists (select 1 from model)  -- A view is known for sqlrec's own by its reading a fit.
