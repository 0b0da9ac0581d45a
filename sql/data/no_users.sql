-- No rows: `users` for a model that reads none, or a schema that has none.
-- With no limit, PostgreSQL would still plan a scan.
select user_id from ratings where false
limit 0
