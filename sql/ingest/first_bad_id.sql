-- The first id that cannot be kept, if any. This folder runs in the driver's own DuckDB, on every engine.
-- input: ids
with checked as (
    select
        line,
        trim(id, e' \t') as id,
        case
            when coalesce(trim(id, e' \t'), '') = '' then 'is empty'
            when contains(id, chr(0)) then 'holds a NUL character'
            when length(id) > $longest_id then format('is longer than the limit of {:,} characters', $longest_id)
            when $integer_ids and (id not similar to '\s*[+-]?\d+\s*' or try_cast(id as bigint) is null)
                then '"{id}" is not an integer. Correct it, or keep ids as text with --id-type text'
        end as fault
    from ids
)

select line, id, fault
from checked
where fault is not null
order by line
limit 1
