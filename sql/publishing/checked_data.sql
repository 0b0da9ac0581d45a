-- One row, or a failure that stops an export before it changes anything.
select case
    when count(*) > 0 and not $is_forced then failure(concat('The data seems to have gone wrong. ', min(fault), ' The model stays as it was. ', $how_to_force))
end as fault
from data_faults
