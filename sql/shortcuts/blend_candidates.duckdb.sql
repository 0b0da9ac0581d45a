-- For one user at a time, planning takes as long as running. So `blend_terms`, `affinities` and `strongest_causes`
-- share one GROUP BY.
-- input: rank_links
-- faster form of: predicted_candidates when $predictor = 'blend' and $in_view
with own as (
    select
        current_ratings.user_id,
        item_profiles.item_key,
        current_ratings.rating >= $liked as is_liked,
        current_ratings.rating - $mean - coalesce(item_profiles.bias, 0) as x,
        user_bias(sum(x) over everything, count(*) over everything) as bias,
        row_number() over everything = 1 as is_first
    from current_ratings
    left join item_profiles on item_profiles.item_id = current_ratings.item_id
    window everything as (partition by current_ratings.user_id)
),

-- A rating marks its own item as rated (role 2), is evidence for others (1), and adds to their affinity (0).
leads as (
    select item_key as via_item_key, item_key, 2 as role, 0 as rated_alike, 0 as same_raters, 0 as ease, 0 as weight
    from item_profiles
    union all
    select via_item_key, item_key, 1, rated_alike, same_raters, ease, 0
    from item_weights
    union all
    select via_item_key, item_key, 0, 0, 0, 0, weight
    from rank_links
),

reached as (
    select
        own.user_id, leads.item_key, role, rated_alike, same_raters, ease, 0 as peers, weight, own.x - own.bias as x, 0 as factors,
        case when is_liked and weight > 0 then weight_key(weight, via_item_key) end as cause
    from own
    join leads on leads.via_item_key = own.item_key
    union all
    select own.user_id, theirs.item_key, 1, 0, 0, 0, peer_weight(similarity), 0, theirs.x, 0, null
    from own
    join user_keys on user_keys.user_id = own.user_id
    join user_links on user_links.subject = user_keys.user_key
    join normalised_ratings as theirs on theirs.user_key = user_links.other
    where own.is_first
    union all
    select own.user_id, items.item_key, 0, 0, 0, 0, 0, 0, 0, factor_shift(users, items), null
    from own
    join user_keys on user_keys.user_id = own.user_id
    join user_vectors as users on users.user_key = user_keys.user_key
    cross join item_vectors as items
    where $factors > 0 and own.is_first
),

summed as (
    select
        user_id,
        item_key,
        bit_or(role) as roles,
        sum(weight) as affinity,
        max(cause) as best,
        blended(
            shrunk_mean(sum(rated_alike * x), sum(rated_alike)),
            shrunk_mean(sum(same_raters * x), sum(same_raters)),
            shrunk_mean(sum(ease * x), sum(ease)),
            shrunk_mean(sum(peers * x), sum(peers)),
            sum(factors)
        ) as shift
    from reached
    group by user_id, item_key
),

predicted_items as (
    select
        own.user_id,
        item_profiles.item_key,
        item_profiles.item_id,
        clip($mean + own.bias + item_profiles.bias + coalesce(shift, 0)) as prediction,
        case when roles in (1, 3) then 'neighbours' else 'baseline' end as basis,
        item_profiles.n as item_ratings,
        coalesce(affinity, 0) as affinity,
        best
    from own
    cross join item_profiles
    left join summed on summed.user_id = own.user_id and summed.item_key = item_profiles.item_key
    where own.is_first and (coalesce(roles, 0) < 2 or $offers_repeats)
)

select user_id as target, * from predicted_items where not $for_one
union all
select 0 as target, * from predicted_items where $for_one
