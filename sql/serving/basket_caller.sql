-- One target: whoever took a basket's items.
select 0 as target, nobody() as user_id
