-- One row per user: the cluster whose centroid is most like them, by the cosine over the user's own items.
-- input: centres
with own as (
    select ratings.user_key, ratings.item_key, ratings.x, sum(ratings.x * ratings.x) over (partition by ratings.user_key) as squares
    from normalised_ratings as ratings
    join user_keys on user_keys.user_key = ratings.user_key
),

compared as (
    select
        own.user_key,
        centres.cluster,
        steady_cosine(sum(own.x * centres.x), max(own.squares), sum(centres.x * centres.x)) as similarity
    from own
    join centres on centres.item_key = own.item_key
    group by own.user_key, centres.cluster
),

placed as (
    select user_key, cluster, row_number() over (partition by user_key order by sort_key(similarity, cluster) desc) as place
    from compared
)

select user_key, cluster from placed where place = 1
