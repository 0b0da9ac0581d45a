-- One row per item that passes, since a linked table may hold an item twice.
-- input: scored_items?
-- supplies: allowed_items when $has_item_rules
select
    item_key,
    item_id,
    case
        when min(boost) >= 0 and max(boost) < 1e300 then min(boost)
        else cast(failure(concat('--boost must be 0 or more, but is not for the item ', item_id)) as double)
    end as boost,
    min(category) as category
from passing_rows
join scored_items using (item_key)
group by item_key, item_id
