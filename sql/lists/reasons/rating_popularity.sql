-- One row per item: what is said of it to a visitor, in the style of `rating_reasons`.
-- supplies: visitor_reasons otherwise
select item_key, case when are_many(n) then 'popular with everyone' else 'suggested for you' end as reason
from catalogue
