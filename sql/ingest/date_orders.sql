-- One row: whether all dates can be read day first, or month first, and one for which it matters.
select
    count(day_first) = count(coalesce(day_first, month_first)) as day_first,
    count(month_first) = count(coalesce(day_first, month_first)) as month_first,
    min(line) filter (where day_first is distinct from month_first) as line,
    arg_min(time_text, line) filter (where day_first is distinct from month_first) as example
from parsed
where exists (select 1 from time_values where day_first is distinct from month_first)
