-- One row per item: all that the stored lists read of it in `items`. An item that the rules bar has no boost.
with said as (
    select item_key, cast(1 as double) as boost, 0 as categories from catalogue where not $has_item_rules
    union all
    select item_key, boost, 0 as categories from item_rules where $has_item_rules
    union all
    select item_key, null, number_of(concat(cap, '=', category)) from item_categories where $caps > 0
),

ruled as (
    select item_key, max(boost) as boost, cast(sum(categories) as bigint) as categories from said group by item_key
)

select catalogue.item_key, catalogue.item_id, boost, categories, titles.title
from catalogue
left join ruled on ruled.item_key = catalogue.item_key
left join titles on titles.item_text = cast(catalogue.item_id as string)
