-- `askers`, numbered from 1 in the order of their ids.
select
    cast(row_number() over (order by bytewise(user_id)) as int) as asker,
    user_id,
    user_key,
    n,
    bias,
    anchor,
    spread,
    scatter
from askers
