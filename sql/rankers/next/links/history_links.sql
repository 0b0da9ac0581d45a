-- One row per item and each of the 50 that its users lead to most, with three kinds of link.
--   together: the sum over shared users of 1 / sqrt(their items + 1).
--   follows:  the sum, where the second comes 1 to 5 occasions later, of 1 / (gap * sqrt(both occasions' sizes)).
--   near:     the same both ways, and on the same occasion as at a gap of 1.
-- Each term counts by the second item's `freshness`. Each sum is divided by the two items' sizes, sqrt(users + 5).
-- The 5 shrinks a link that rests on few.
-- input: via_items?
with summed as (
    select
        one.item_key as via_item_key,
        another.item_key,
        sum(another.freshness * case when one.is_latest and another.is_latest then one.user_share else 0 end) as together,
        sum(another.freshness * case
            when one.age - another.age between 1 and 5
                then one.occasion_share * another.occasion_share / (one.age - another.age)
            else 0
        end) as follows,
        sum(another.freshness * case
            when abs(one.age - another.age) <= 5
                then one.occasion_share * another.occasion_share / greatest(abs(one.age - another.age), 1)
            else 0
        end) as near
    from link_histories as one
    join via_items on via_items.item_key = one.item_key
    join link_histories as another on another.user_key = one.user_key
    where another.item_key <> one.item_key
    group by one.item_key, another.item_key
),

sizes as (
    select item_key, sqrt(count_if(is_latest) + 5) as size from link_histories group by item_key
),

weighted as (
    select
        summed.via_item_key,
        summed.item_key,
        together / (one.size * another.size) as together,
        follows / (one.size * another.size) as follows,
        near / (one.size * another.size) as near,
        weight_key((together + follows + near) / another.size, summed.item_key) as strength
    from summed
    join sizes as one on one.item_key = summed.via_item_key
    join sizes as another on another.item_key = summed.item_key
),

weakest as (
    select via_item_key, nth_largest(strength, 50) as kept, nth_largest(strength, 10) as hopped
    from weighted
    group by via_item_key
)

select weighted.via_item_key, item_key, together, follows, near, strength >= hopped and near > 0 as is_hop
from weighted
join weakest on weakest.via_item_key = weighted.via_item_key
where strength >= kept
