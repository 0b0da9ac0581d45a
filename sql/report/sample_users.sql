-- One row each for a light, a typical and a heavy rater.
with placed as (
    select user_id, n, user_key, ntile(6) over (order by n, user_key) as sixth
    from user_keys
),

firsts as (
    select user_id, n, sixth, row_number() over (partition by sixth order by n, user_key) as place
    from placed
)

select user_id, n
from firsts
where place = 1 and sixth in (1, 4, 6)
order by sixth
