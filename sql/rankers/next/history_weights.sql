-- One row per ordered pair of items with a user in common, and kind of link.
--   1 together: the sum over shared users of 1 / sqrt(their items + 1).
--   2 follows:  the sum, where the second comes 1 to 5 steps later, of 1 / (gap * sqrt(both steps' sizes)).
--   3 near:     the same both ways, and in the same step as at a gap of 1.
-- Each is divided by the two items' sizes.
with summed as (
    select
        one.item_key as via_item_key,
        another.item_key,
        sum(case when one.is_latest and another.is_latest then one.user_share else 0 end) as together,
        sum(case
            when one.age - another.age between 1 and 5 then one.step_share * another.step_share / (one.age - another.age)
            else 0
        end) as follows,
        sum(case
            when abs(one.age - another.age) <= 5
                then one.step_share * another.step_share / greatest(abs(one.age - another.age), 1)
            else 0
        end) as near
    from link_histories as one
    join via_items on via_items.item_key = one.item_key
    join link_histories as another on another.user_key = one.user_key
    where another.item_key <> one.item_key
    group by one.item_key, another.item_key
)

select
    summed.via_item_key,
    summed.item_key,
    kinds.link,
    case kinds.link when 1 then together when 2 then follows else near end / (one.size * another.size) as weight,
    summed.item_key as turn
from summed
join link_sizes as one on one.item_key = summed.via_item_key
join link_sizes as another on another.item_key = summed.item_key
cross join (values (1), (2), (3)) as kinds (link)
