-- One row per user, with the user's side of what item_profiles holds. It needs only the user's own
-- ratings and the items' biases, so answers compute it afresh. The bias is the baseline's last sweep.
with rated as (
    select
        history.user_id,
        count(*) as n,
        avg(history.rating) as mean,
        stddev_pop(history.rating) as deviation,
        sum(history.rating - :mean - coalesce(item_profiles.bias, 0)) / (:user_reg + count(*)) as bias,
        var_pop(history.rating - coalesce(item_profiles.bias, 0)) as unexplained
    from history
    left join item_profiles on item_profiles.item_id = history.item_id
    group by history.user_id
)

select
    user_id,
    n,
    mean,
    case when deviation > 1e-9 * :unit then deviation else :unit end as deviation,
    bias,
    case
        when :centre in ('user_mean', 'both_means') then mean
        when :centre = 'baseline' then :mean + bias
        else 0
    end as anchor,
    case when :standardise <> 'user' then 1 when deviation > 1e-9 * :unit then deviation else :unit end as spread,
    sqrt((n * unexplained + 5 * :unit * :unit) / (n + 5)) as scatter
from rated
