-- One row: two numbers that are cheap to take, and that nearly every change to the data moves.
select count(*) as rating_rows, coalesce(sum(amount), 0) as rating_sum
from (
    select rating as amount from ratings where abs(rating) < 1e15
    union all
    select quantity from events
) as counted
