-- One row per range and item in it: each --only table has a row for the item and for the range's term.
-- input: range_rows
with terms as (
    select distinct range_key, rule, term, is_waived from range_terms
),

matched as (
    select range_key, terms.rule, item_key
    from terms
    join range_rows on range_rows.rule = terms.rule and range_rows.term = terms.term
    join item_rules on cast(item_rules.item_id as string) = range_rows.item_text
    union all
    select range_key, rule, item_key from terms cross join item_rules where is_waived
)

select range_key, item_key
from matched
group by range_key, item_key
having count(distinct rule) = $ranges
