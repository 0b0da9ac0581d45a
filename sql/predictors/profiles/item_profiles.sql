-- One row per rated item. Methods work on x = (rating - anchor) / spread, where the anchor is the sum,
-- and the spread the product, of a part from the user and a part from the item.
-- stored as: item_profiles
-- indexed by: item_key, item_id
with rated as (
    select item_key, count(*) as n, avg(rating) as mean, stddev_pop(rating) as deviation
    from keyed_ratings
    group by item_key
)

select
    catalogue.item_id,
    rated.item_key,
    rated.n,
    rated.mean,
    usable(rated.deviation) as deviation,
    item_biases.bias,
    case $centre
        when 'item_mean' then rated.mean
        when 'both_means' then rated.mean - $mean
        when 'baseline' then item_biases.bias
        else 0
    end as anchor,
    case when $standardise = 'item' then usable(rated.deviation) else 1 end as spread,
    -- The deviation as if five typical ratings were added, so that a few alike do not look certain.
    sqrt((rated.n * rated.deviation * rated.deviation + 5 * $unit * $unit) / (rated.n + 5)) as scatter
from rated
join catalogue on catalogue.item_key = rated.item_key
join item_biases on item_biases.item_key = rated.item_key
order by rated.item_key
