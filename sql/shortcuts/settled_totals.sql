-- `softmax_totals` for every target: kept, or else fresh.
-- input: redone
select target, total from kept_totals
union all
select targets.target, redone.total from redone join targets on targets.user_id = redone.user_id
