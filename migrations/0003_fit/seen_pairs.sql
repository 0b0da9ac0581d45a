-- No rows, as in `seen_items`.
select user_id, cast(0 as bigint) as mark from fit.top_lists where false
