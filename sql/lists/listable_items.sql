-- One row per item that the ranker can list, under the ranker's keys, with its number of users.
select item_id, item_key, n, popularity_rank from catalogue where $by_events
union all
select item_id, item_key, n, popularity_rank from item_profiles where not $by_events
