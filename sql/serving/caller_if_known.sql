-- One row, if the model can answer for the one who is asked about. It is `targets` inside a function.
-- input: caller, histories
-- faster form of: targets when $for_one
select target, user_id
from caller
where exists (select 1 from histories) or exists (select 1 from users)
