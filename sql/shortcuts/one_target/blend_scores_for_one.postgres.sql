-- The first part of one target's ranking under `blend`, or the items that `rerank` names. No score exceeds its item's appeal,
-- so only the strongest affinities are predicted. The peers' term costs most, and lies between their lowest and their
-- highest possible residual. So it is looked up only for the items that could still be among the first $depth.
-- An IN under IS TRUE is a hash table, whatever the planner expects of a target's few rows.
-- input: rank_links
-- faster form of: affinity_scores when $for_one and $predictor = 'blend' and ($reranks or not $goes_deep)
with unrated as materialized (
    select *
    from (
        select rank_links.item_key, sum(weight) as affinity
        from target_history as own
        join rank_links on rank_links.via_item_key = own.item_key
        group by rank_links.item_key
        offset 0
    ) as reached
    where $offers_repeats or item_key not in (select item_key from target_history)
),

shortlisted as materialized (
    select * from (select * from unrated order by affinity desc limit cast($depth as bigint) * 12) as strongest_first where not $reranks
    union all
    select item_key, coalesce(affinity, 0) as affinity
    from named_pairs
    left join unrated using (item_key)
    where $reranks and ($offers_repeats or item_key not in (select item_key from target_history))
),

by_items as materialized (
    select
        item_key,
        max(affinity) as affinity,
        blended(
            shrunk_mean(sum(rated_alike * x), sum(rated_alike)), shrunk_mean(sum(same_raters * x), sum(same_raters)),
            shrunk_mean(sum(ease * x), sum(ease)), 0, sum(factors)
        ) as shift
    from (
        select item_key, affinity, 0 as rated_alike, 0 as same_raters, 0 as ease, 0 as x, 0 as factors from shortlisted
        union all
        select item_weights.item_key, null, rated_alike, same_raters, ease, x, 0
        from target_ratings
        join item_weights on item_weights.via_item_key = target_ratings.item_key
        where (item_weights.item_key in (select item_key from shortlisted)) is true
        union all
        select item_key, null, 0, 0, 0, 0, shift
        from factor_terms
        where $factors > 0 and item_key = any(array(select item_key from shortlisted))
    ) as terms
    group by item_key
),

peers as materialized (
    select other as user_key, peer_weight(similarity) as weight, user_profiles.anchor
    from target_profiles
    join user_links on user_links.subject = target_profiles.user_key
    join user_profiles on user_profiles.user_key = user_links.other
),

bounded_items as materialized (
    select
        item_key, item_id, appeal(affinity, item.n) as appeal,
        target_profiles.anchor + item.anchor + shift as without_peers,
        $peers_weight * least($low - item.anchor - (select max(anchor) from peers), 0) as one_end,
        $peers_weight * greatest($high - item.anchor - (select min(anchor) from peers), 0) as other_end
    from by_items
    join item_profiles as item using (item_key)
    cross join target_profiles
),

threshold as materialized (
    select greatest(
        nth_largest(appeal * chance_of_liking(clip(without_peers + least(one_end, other_end))), $depth),
        (select case when count(*) = cast($depth as bigint) * 12 then greatest(min(affinity), 0) else 0 end from shortlisted) + 1e-9
    ) as least_score
    from bounded_items
),

predicted_items as materialized (
    select item_key, item_id, appeal, clip(without_peers + $peers_weight * (
        select coalesce(shrunk_mean(sum(weight * x), sum(weight)), 0)
        from peers
        cross join lateral (
            select x from normalised_ratings where user_key = peers.user_key and item_key = bounded_items.item_key offset 0
        ) as theirs
    )) as prediction
    from bounded_items
    where $reranks or appeal * chance_of_liking(clip(without_peers + greatest(one_end, other_end))) >= (select least_score from threshold)
)

select 0 as target, item_key, item_id, appeal * chance_of_liking(prediction) as score, prediction, 'neighbours' as basis
from predicted_items
where $reranks or appeal * chance_of_liking(prediction) >= (select least_score from threshold)
