-- One row per item and each of the 40 most like it: the cosine of their `item_words`. Of equals, the more popular leads.
-- Each word proposes its most popular items, so that a common one squares nothing, and the best proposals are compared.
-- input: via_items?
with own_words as (
    select item_words.* from item_words join via_items on via_items.item_key = item_words.item_key
),

shared as (
    select one.item_key as via_item_key, one.reach, another.item_key, another.popularity_rank, one.weight * another.weight as product
    from own_words as one
    join item_words as another on another.word_key = one.word_key
    where another.turn <= 10
    union all
    select one.item_key, one.reach, another.item_key, another.popularity_rank, one.weight * another.weight
    from own_words as one
    join item_words as another on another.word_key = one.word_key
    where one.reach > 10 and another.turn between 11 and 100
),

proposed as (
    select via_item_key, item_key, max(reach) as reach, weight_key(sum(product), popularity_rank) as strength
    from shared
    where item_key <> via_item_key
    group by via_item_key, item_key, popularity_rank
),

weakest_proposals as (
    select via_item_key, case when max(reach) > 10 then nth_largest(strength, 60) else nth_largest(strength, 12) end as kept
    from proposed
    group by via_item_key
),

compared as (
    select proposed.via_item_key, proposed.item_key, another.popularity_rank, sum(one.weight * another.weight) as alike
    from proposed
    join weakest_proposals as weakest on weakest.via_item_key = proposed.via_item_key
    join own_words as one on one.item_key = proposed.via_item_key
    join item_words as another on another.item_key = proposed.item_key and another.word_key = one.word_key
    where strength >= kept
    group by proposed.via_item_key, proposed.item_key, another.popularity_rank
),

weakest as (
    select via_item_key, nth_largest(weight_key(alike, popularity_rank), 40) as kept from compared group by via_item_key
)

select compared.via_item_key, item_key, alike
from compared
join weakest on weakest.via_item_key = compared.via_item_key
where weight_key(alike, popularity_rank) >= kept
