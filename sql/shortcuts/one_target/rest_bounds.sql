-- One row: how high the items that are not heads can stand. Stored, it spares a function a pass over all the items.
-- stored as: rest_bounds
select bounds_of_the_rest() from item_signals
