-- One row per user: their share of each class, at random. A newcomer's shares start even.
with drawn as (
    select user_key, each_k(case when $folding_in then 1 else 0.1 + uniform_of(seed, k) end as odds_k)
    from (select user_key, number_of(cast(user_id as string)) as seed from user_keys) as seeds
)

select user_key, each_k(cast(odds_k as double) / sum_k(odds_k) as share_k)
from drawn
