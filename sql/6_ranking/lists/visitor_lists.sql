-- One row per user without ratings and place in the list of popular items.
with popular as (
    select
        row_number() over (order by item_profiles.popularity_rank) as rank,
        item_profiles.item_id,
        item_profiles.n,
        item_profiles.bias
    from item_profiles
    join offered on offered.item_key = item_profiles.item_key
)

select
    requests.user_id,
    popular.rank,
    popular.item_id,
    cast(popular.n as double) as score,
    least(greatest(:mean + popular.bias, :low), :high) as prediction,
    'unknown_user' as basis
from requests
cross join popular
where popular.rank <= :n
    and not exists (select 1 from askers where cast(askers.user_id as string) = cast(requests.user_id as string))
