-- One row: two numbers that are cheap to take, and that nearly every change to the ratings moves.
select
    count(*) as rating_rows,
    coalesce(sum(rating), 0) as rating_sum
from ratings
where abs(rating) < 1e15
