-- One row per basket and item in it. A basket is a user's `basket_id`, else their day, else the user. Numbers may
-- restart for each user, or each day, so rows with no user join a number's only user, or else are a basket by day.
-- One of over largest_basket() items is no shopping trip, and is left out.
with dated as (
    select basket_id, cast(user_id as string) as user_text, cast(occurred_at as date) as on_day, item_id
    from taken_interactions
    where basket_id is not null or user_id is not null
),

owned as (
    select
        basket_id,
        coalesce(user_text, case
            when min(user_text) over one_number = max(user_text) over one_number
                and coalesce(on_day = min(case when user_text is not null then on_day end) over one_number, true)
                then min(user_text) over one_number
        end) as owner,
        on_day,
        item_id
    from dated
    window one_number as (partition by basket_id, when_missing(basket_id, user_text))
),

named as (
    select distinct
        concat_ws(
            ' ',
            coalesce(length(basket_id), -1),
            coalesce(length(owner), -1),
            basket_id,
            owner,
            case when basket_id is null or owner is null then cast(on_day as string) end
        ) as name,
        item_id
    from owned
),

baskets as (
    select name, key_in_lots(name) as basket
    from named
    group by name
    having count(*) <= largest_basket()
),

item_numbers as (
    select item_id, cast(row_number() over (order by bytewise(item_id)) as int) as basket_item_key
    from dated
    group by item_id
)

select baskets.basket, named.item_id, item_numbers.basket_item_key
from named
join baskets on baskets.name = named.name
join item_numbers on item_numbers.item_id = named.item_id
