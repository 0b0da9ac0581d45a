-- One row per row of the shop's `users` whom the model does not know: under ratings, those who have rated nothing.
-- input: customers
select row_number() over (order by bytewise(user_id)) as position, user_id
from (select user_id from customers where user_id is not null except select user_id from targets) as unknown_users
