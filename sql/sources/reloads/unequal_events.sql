-- One row per event, loaded or earlier, that has no equal on the other side. Equal rows are counted: of three
-- that are loaded, with two stored, one is left.
-- input: loaded
select *, 1 as is_loaded from (select * from loaded except all select * from nearby_events) as arriving
union all
select *, 0 as is_loaded from (select * from nearby_events except all select * from loaded) as stored
