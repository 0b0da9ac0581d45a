-- One row per link of any kind, numbered as in `signal_weights`. An item leads to itself where it may come
-- again, or where a user may have shown interest in it without having had it.
select via_item_key, item_key, link, weight from history_links
union all
select via_item_key, item_key, 4, weight from walk_links
union all
select via_item_key, item_key, 5, weight from alike_links
union all
select item_key, item_key, 6, 1 from catalogue where $offers_repeats or $has_lesser_events
