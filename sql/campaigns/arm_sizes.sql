-- One row: the users in each arm, those whose horizon has not passed, and the first start.
select
    count_if(arm = 'treated') as treated,
    count_if(arm = 'control') as control,
    count_if(start + $horizon_seconds > $known_until) as unfinished,
    min(start) as first_start
from campaign_users
