-- One row per item: what is said of it where there is no item of the target's to cite.
-- input: visitor_reasons
-- supplies: uncited_reasons otherwise
select item_key, reason
from visitor_reasons
