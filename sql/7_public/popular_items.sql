-- One row per item, the most often rated first.
select item_profiles.popularity_rank as rank, item_profiles.item_id, titles.title, item_profiles.n as score
from item_profiles
left join titles on titles.item_text = cast(item_profiles.item_id as string)
