-- One row per pair to be answered, with what is known before any evidence.
select
    askers.asker,
    item_profiles.item_key,
    item_profiles.item_id,
    :mean + askers.bias + item_profiles.bias as baseline,
    askers.anchor + item_profiles.anchor as anchor,
    askers.spread * item_profiles.spread as spread,
    askers.n as user_ratings,
    item_profiles.n as item_ratings,
    askers.scatter as user_scatter,
    item_profiles.scatter as item_scatter
from askers
cross join item_profiles
join wanted on wanted.asker = askers.asker and wanted.item_key = item_profiles.item_key
join offered on offered.item_key = item_profiles.item_key
