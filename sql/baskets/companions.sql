-- One row per two items that share a basket. They are ranked by the log-likelihood ratio, which neither chance nor
-- mere popularity fools; it is negative where the two meet less often than chance would have them.
-- supplies: counted_companions otherwise
with shared as (
    select one.basket_item_key as first_key, another.basket_item_key as other_key, count(*) as baskets
    from basket_items as one
    join first_items on first_items.basket_item_key = one.basket_item_key
    join basket_items as another on another.basket = one.basket
    where another.basket_item_key <> one.basket_item_key
    group by one.basket_item_key, another.basket_item_key
),

tabled as (
    select
        one.item_id, another.item_id as other_id, first_key, other_key, baskets,
        cast(baskets as double) as k, one.n as a, another.n as b, another.everywhere as n
    from shared
    join first_items as one on one.basket_item_key = shared.first_key
    join basket_totals as another on another.basket_item_key = shared.other_key
)

select
    item_id,
    other_id,
    first_key,
    other_key,
    baskets,
    k / a as confidence,
    k / a / (b / n) as lift,
    round(1e6 * sign(k * n - a * b) * (
        x_ln_x(k) + x_ln_x(a - k) + x_ln_x(b - k) + x_ln_x(n - a - b + k) + x_ln_x(n)
        - x_ln_x(a) - x_ln_x(n - a) - x_ln_x(b) - x_ln_x(n - b)
    )) as strength
from tabled
