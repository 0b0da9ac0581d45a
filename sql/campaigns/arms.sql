-- One row per user who has a list. Their arm depends on nothing but the campaign's name and their id.
-- input: own_lists
with with_lists as (
    select cast(user_id as string) as user_text, min(rank) as first_rank from own_lists group by cast(user_id as string)
)

select
    user_text,
    first_rank,
    case
        when number_of($campaign || chr(31) || user_text) < $holdout * 4294967296 then 'control'
        else 'treated'
    end as arm
from with_lists
