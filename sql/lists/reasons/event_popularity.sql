-- One row per item: what a shop says of it to a visitor.
-- supplies: visitor_reasons when $reads_events
select item_key, case when are_many(n) then 'Popular with others' else 'Suggested for you' end as reason
from catalogue
