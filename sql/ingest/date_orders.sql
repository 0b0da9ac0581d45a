-- One row: whether all dates can be read day first, or month first, and one for which it matters.
-- input: cells
select
    count(day_first) = count(*) as day_first,
    count(month_first) = count(*) as month_first,
    min(line) as line,
    arg_min(time_text, line) as example
from cells
join (select * from time_values where day_first is distinct from month_first) as either on either.time_text = cells."time"
