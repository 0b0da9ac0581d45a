-- One row per item and companion that --where lets through, the best first. A model of events stores them; under
-- one of ratings, they are counted when asked.
-- input: counted_companions, allowed_items?
select
    found.item_id,
    row_number() over (partition by found.item_id order by found.strength desc, found.other_key) as rank,
    found.other_id,
    titles.title,
    found.baskets,
    found.confidence,
    found.lift
from counted_companions as found
join allowed_items on allowed_items.item_id = found.other_id
left join titles on titles.item_text = cast(found.other_id as string)
where exists (select 1 from model)  -- A view is known for sqlrec's own by its reading a fit.
