-- One row per subject: its vector v, each column's variance s, and the expected squared `errors` of its n ratings.
-- Users start at 0. Items' factors start at random, with a deviation of 0.1, and the noise at the ratings' variance.
with seeds as (
    select user_id as id, user_key as subject, 0 as seed from user_keys where $side = 'user'
    union all
    select item_id as id, item_key as subject, number_of(cast(item_id as string)) as seed from item_profiles where $side = 'item'
)

select
    id,
    subject,
    1 as n,
    cast(1 as double) as errors,
    each_k(
        cast(case
            when not is_fitted() then 1
            when $side = 'item' and k <= $factors then 0.35 * (uniform_of(seed, k) - 0.5)
            else 0
        end as double) as v_k,
        cast(0 as double) as s_k
    )
from seeds
