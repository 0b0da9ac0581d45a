-- Any other model kept its items' keys in their profiles.
select item_id, item_key, n, popularity_rank, cast(0 as double) as lately, cast(0 as double) as just_now
from fit.item_profiles
order by item_key
