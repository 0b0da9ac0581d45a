-- `called_places`, or no rows if they are under $n. The first part of a ranking gives the right list if it fills it.
-- supplies: shown_places when $must_be_full
select * from called_places where (select count(*) from called_places) = $n
limit greatest($n, 0)  -- The planner then expects few rows.
