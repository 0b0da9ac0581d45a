-- One row per item: what its chance is in proportion to, for a target with no history.
select item_key, exp(bounded(visitor_standing())) as standing
from item_signals
