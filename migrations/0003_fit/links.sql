-- The links of `next` stood in three tables. Their numbers stay as the signals' keys.
select via_item_key, item_key, link as signal_key, weight from fit.history_links
union all
select via_item_key, item_key, 4, weight from fit.walk_links
union all
select via_item_key, item_key, 5, weight from fit.alike_links
order by via_item_key
