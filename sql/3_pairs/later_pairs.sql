-- A block's sums, for the one order of each pair in which the smaller key owns it.
select * from both_orders where owner < other
