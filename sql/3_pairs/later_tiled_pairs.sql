-- `later_pairs` for tiles, where few pairs are out of order. Naming a sum keeps the planner from
-- checking the order of every co-rating instead.
select * from both_orders where owner < other + 0 * n
