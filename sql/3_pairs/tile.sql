-- A block's pairs with one run of others. The planner narrows the join below to that run.
select * from untiled where other between :tile_first and :tile_last
