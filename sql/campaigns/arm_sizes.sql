-- One row: the users in each arm, those whose horizon has not passed, and the first start.
select
    count(case when arm = 'treated' then 1 end) as treated,
    count(case when arm = 'control' then 1 end) as control,
    count(case when start + $horizon_seconds > $known_until then 1 end) as unfinished,
    min(start) as first_start
from campaign_users
