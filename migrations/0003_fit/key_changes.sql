-- One row per item: the key that the predictor had for it, and the catalogue's.
select profiles.item_key as old_key, catalogue.item_key as new_key
from fit.item_profiles as profiles
join fit.new_catalogue as catalogue on catalogue.item_id = profiles.item_id
