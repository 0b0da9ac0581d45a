-- `later_pairs` for tiles, where few pairs are out of order. `0 * n` keeps the filter above the GROUP BY,
-- so that it runs once for each pair instead of each co-rating.
select * from both_orders where owner < other + 0 * n
