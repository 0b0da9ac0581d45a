-- One row per target who is not in `kept_totals`.
select user_id from targets where target not in (select target from kept_totals)
