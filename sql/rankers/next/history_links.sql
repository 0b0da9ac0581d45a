-- One row per ordered pair of items with a user in common, and each of three signals.
--   together: the sum over shared users of 1 / sqrt(their items + 1).
--   follows:  the sum, where the second comes 1 to 5 occasions later, of 1 / (gap * sqrt(both occasions' sizes)).
--   near:     the same both ways, and on the same occasion as at a gap of 1.
-- Each is divided by the two items' sizes, sqrt(users + 5). The 5 shrinks a link that rests on few.
-- input: via_items?
-- supplies: link_weights when $links_from = 'history'
with summed as (
    select
        one.item_key as via_item_key,
        another.item_key,
        sum(case when one.is_latest and another.is_latest then one.user_share else 0 end) as together,
        sum(case
            when one.age - another.age between 1 and 5
                then one.occasion_share * another.occasion_share / (one.age - another.age)
            else 0
        end) as follows,
        sum(case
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
        summed.via_item_key as owner,
        summed.item_key as other,
        named.signal,
        case named.signal when 'together' then together when 'follows' then follows else near end
            / (one.size * another.size) as weight
    from summed
    join sizes as one on one.item_key = summed.via_item_key
    join sizes as another on another.item_key = summed.item_key
    cross join (values ('together'), ('follows'), ('near')) as named (signal)
)

select owner, other, signal, weight, weight_key(weight, other) as sort_key
from weighted
where weight > 0
