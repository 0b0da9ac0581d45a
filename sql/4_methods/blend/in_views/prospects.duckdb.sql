-- `prospects` for one user at a time, where planning takes as long as running. The sums of `terms` and of
-- `affinities` share one GROUP BY, and the user's ratings are read twice instead of five times.
with own as not materialized (
    select
        history.user_id,
        item_profiles.item_key,
        history.rating - :mean - coalesce(item_profiles.bias, 0) as x  -- With the user's bias still in it.
    from history
    left join item_profiles on item_profiles.item_id = history.item_id
),

-- A rating marks its own item as rated (role 2), is evidence for others (1), and adds to their affinity (0).
leads as (
    select item_key as via_item_key, item_key, 2 as role, 0 as taste, 0 as audience, 0 as ease, 0 as weight
    from item_profiles
    union all
    select via_item_key, item_key, 1, taste, audience, ease, 0
    from item_weights
    union all
    select via_item_key, item_key, 0, 0, 0, 0, weight
    from rank_links
),

reached as (
    select own.user_id, leads.item_key, role, taste, audience, ease, 0 as peers, weight, own.x
    from own
    join leads on leads.via_item_key = own.item_key
    union all
    select user_profiles.user_id, item_key, 1, 0, 0, 0, similarity * similarity / :user_regulariser, 0, x
    from user_profiles
    join user_links on user_links.subject = user_profiles.user_key
    join scores on scores.user_key = user_links.other
),

summed as (
    select
        user_id,
        item_key,
        max(role) as role,
        sum(weight) as affinity,
        :taste_weight * sum(taste * x) / (sum(taste) + 1)
            + :audience_weight * sum(audience * x) / (sum(audience) + 1)
            + :ease_weight * sum(ease * x) / (sum(ease) + 1)
            + :peers_weight * sum(peers * x) / (sum(peers) + 1) as lift,
        :taste_weight * sum(taste) / (sum(taste) + 1)
            + :audience_weight * sum(audience) / (sum(audience) + 1)
            + :ease_weight * sum(ease) / (sum(ease) + 1) as lift_per_bias
    from reached
    group by user_id, item_key
),

users as (
    select user_id, sum(x) / (:user_reg + count(*)) as bias
    from own
    group by user_id
)

select
    users.user_id as asker,
    item_profiles.item_key,
    item_profiles.item_id,
    least(greatest(
        :mean + users.bias + item_profiles.bias + coalesce(lift - lift_per_bias * users.bias, 0), :low
    ), :high) as prediction,
    case when role = 1 then 'neighbours' else 'baseline' end as basis,
    item_profiles.n as item_ratings,
    coalesce(affinity, 0) as affinity
from users
cross join item_profiles
left join summed on summed.user_id = users.user_id and summed.item_key = item_profiles.item_key
where role is distinct from 2
