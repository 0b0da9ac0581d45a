-- One row per kind of unknown id among the requests: how many, and one of them.
select
    basis,
    count(*) as pairs,
    min(case basis when 'unknown_user' then cast(user_id as string) else cast(item_id as string) end) as example
from requested_predictions
where basis in ('unknown_user', 'unknown_item')
group by basis
