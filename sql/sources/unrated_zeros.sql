-- One row if most ratings are 0 while the others are mostly high, as where 0 stands for "not rated".
with counted as (
    select count(*) as n, count_if(rating = 0) as zeros, count_if(2 * rating > $high) as high_ones from ratings
)

select zeros, n
from counted
where 2 * zeros > n and 2 * high_ones > n - zeros
