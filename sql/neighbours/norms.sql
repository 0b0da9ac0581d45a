-- One row per possible neighbour: the squared length of its vector.
-- input: pool
select subject, sum(x * x) as squares
from pool
group by subject
