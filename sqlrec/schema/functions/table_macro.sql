create or replace macro $function($parameters) as table
select * from (
$query
) as answer
union all by name
-- A macro's names are looked up in the caller's database. It may be another shop's, or a copy of this one.
select cast(error(
    'sqlrec''s functions read only the current database. Run USE on theirs first, and attach no copy of it.'
) as bigint) as rank
from duckdb_sequences()
where sequence_name = $home and start_value = $token
having count(*) <> 1 or min(database_name) <> current_database()
order by rank
