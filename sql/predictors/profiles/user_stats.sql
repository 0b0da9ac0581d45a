-- One row per user, with the user's side of what item_profiles holds. It needs only the user's own
-- ratings and the items' biases, so answers compute it afresh. The bias is the baseline's last sweep.
with rated as (
    select
        current_ratings.user_id,
        count(*) as n,
        avg(current_ratings.rating) as mean,
        stddev_pop(current_ratings.rating) as deviation,
        user_bias(sum(current_ratings.rating - $mean - coalesce(item_profiles.bias, 0)), count(*)) as bias,
        var_pop(current_ratings.rating - coalesce(item_profiles.bias, 0)) as unexplained
    from current_ratings
    left join item_profiles on item_profiles.item_id = current_ratings.item_id
    group by current_ratings.user_id
)

select
    user_id,
    n,
    mean,
    usable(rated.deviation) as deviation,
    bias,
    case
        when $centre in ('user_mean', 'both_means') then mean
        when $centre = 'baseline' then $mean + bias
        else 0
    end as anchor,
    case when $standardise = 'user' then usable(rated.deviation) else 1 end as spread,
    sqrt((n * unexplained + 5 * $unit * $unit) / (n + 5)) as scatter
from rated
