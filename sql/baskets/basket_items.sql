-- One row per basket and item in it. A basket is a user's `basket_id`, else their day, else the user. Numbers may
-- restart for each user, or each day, so rows with no user join a number's only user, or else are a basket by day.
-- One of over $largest_basket items is no shopping trip, and is left out.
with sole_owners as (
    select basket_id, min(cast(user_id as string)) as owner, cast(min(occurred_at) as date) as on_day
    from taken_events
    where basket_id is not null and user_id is not null
    group by basket_id
    having min(cast(user_id as string)) = max(cast(user_id as string))
),

owned as (
    select events.basket_id, coalesce(cast(user_id as string), sole.owner) as owner, cast(occurred_at as date) as on_day, item_id
    from taken_events as events
    left join sole_owners as sole
        on sole.basket_id = events.basket_id and coalesce(sole.on_day = cast(occurred_at as date), true)
    where events.basket_id is not null or user_id is not null
),

named as (
    select distinct basket_id, owner, case when basket_id is null or owner is null then on_day end as on_day, item_id
    from owned
),

numbered as (
    select
        cast(dense_rank() over (order by basket_id, owner, on_day) as int) as basket,
        item_id,
        count(*) over (partition by basket_id, owner, on_day) as size
    from named
)

select basket, item_id, cast(dense_rank() over (order by bytewise(item_id)) as int) as basket_item_key
from numbered
where size <= $largest_basket
