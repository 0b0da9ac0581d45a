-- One row per item that was taken, the one with most events just now first.
-- input: trends, allowed_items?
select
    row_number() over (order by weight_key(trends.just_now, 0) desc, bytewise(trends.item_id)) as rank,
    trends.item_id,
    titles.title,
    trends.just_now as score
from trends
join allowed_items on allowed_items.item_id = trends.item_id
left join titles on titles.item_text = cast(trends.item_id as string)
where trends.n > 0 and exists (select 1 from model)  -- A view is known for sqlrec's own by its reading a fit.
