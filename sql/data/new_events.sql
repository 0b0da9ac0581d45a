-- One row per loaded event that is not stored yet. Equal rows are counted: of three, with two stored, one is
-- new. With no time, nothing tells an overlap from a repeat, so such rows are all new.
-- input: loaded
select user_id, item_id, occurred_at, kind, quantity, basket_id from loaded
except all
select user_id, item_id, occurred_at, kind, quantity, basket_id from events where occurred_at is not null
