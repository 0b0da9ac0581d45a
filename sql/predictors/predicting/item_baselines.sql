-- One row per rated item: how a user of whom nothing is known would rate it.
-- supplies: visitor_predictions otherwise
select item_key, clip($mean + bias) as prediction
from item_profiles
