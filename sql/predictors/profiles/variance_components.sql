-- One row for users and one for items: the sums behind a one-way analysis of variance. The variance
-- within groups over that between them is the regulariser, where none was given.
with grouped as (
    select 'user' as side, cast(count(*) as double) as n, avg(rating) as mean
    from keyed_ratings
    group by user_key
    union all
    select 'item' as side, cast(count(*) as double) as n, avg(rating) as mean
    from keyed_ratings
    group by item_key
)

select side, sum(n * n) as squared_sizes, sum(n * (mean - $mean) * (mean - $mean)) as between_squares
from grouped
group by side
