-- One row per item: what its chance is in proportion to, for any target of whom it is no candidate.
select item_key, exp(bounded(fitted(calibration, below) * standing_part())) as standing
from item_signals
