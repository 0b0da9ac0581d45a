-- One row per rating that a load puts behind a later one, and that is not on record yet.
-- input: loaded_superseded
with behind as (
    select user_id, item_id, rating, rated_at from arriving_ratings where is_outdated
    union all
    select ratings.user_id, ratings.item_id, ratings.rating, ratings.rated_at
    from ratings
    join arriving_ratings as arriving on arriving.user_id = ratings.user_id and arriving.item_id = ratings.item_id
    where coalesce(ratings.rated_at < arriving.rated_at, arriving.rated_at is not null)
)

select cast(user_id as string) as user_id, cast(item_id as string) as item_id, rating, rated_at from behind
union
select user_id, item_id, rating, rated_at from loaded_superseded
except
select user_id, item_id, rating, rated_at from sqlrec_superseded
