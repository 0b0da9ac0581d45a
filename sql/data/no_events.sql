-- No rows: `events` for a model that reads none, or a schema that has none.
-- With no limit, PostgreSQL would still plan a scan.
select
    user_id, item_id, rated_at as occurred_at, cast(null as string) as kind, rating as quantity,
    cast(null as string) as basket_id, rating as amount
from ratings
where false
limit 0
