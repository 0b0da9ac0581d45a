-- One row per item and each of the 40 or so most like it: the cosine of their `item_words`. Of equals, the more popular leads.
-- Each word proposes its 100 most popular items, so that a common word squares nothing, and the best 60 proposals are
-- compared. Few histories hold an item that is not common, so for that the numbers are 10 and 12.
-- input: via_items?
with wanted as (
    select item_words.* from item_words join via_items on via_items.item_key = item_words.twin_key
),

own_words as (
    select twin_key, word_key, weight, is_common from wanted where item_key = twin_key
),

shared as (
    select one.twin_key, one.is_common, another.item_key, another.popularity_rank, one.weight * another.weight as product
    from own_words as one
    join item_words as another on another.word_key = one.word_key
    where another.turn <= 10
    union all
    select one.twin_key, one.is_common, another.item_key, another.popularity_rank, one.weight * another.weight
    from own_words as one
    join item_words as another on another.word_key = one.word_key
    where one.is_common and another.turn between 11 and 100
),

proposed as (
    select twin_key, is_common, item_key, weight_key(sum(product), popularity_rank) as promise
    from shared
    group by twin_key, is_common, item_key, popularity_rank
),

least_promising as (
    select twin_key, case when is_common then nth_largest(promise, 60) else nth_largest(promise, 12) end as kept
    from proposed
    group by twin_key, is_common
),

compared as (
    select
        proposed.twin_key,
        proposed.item_key,
        sum(one.weight * another.weight) as alike,
        weight_key(sum(one.weight * another.weight), another.popularity_rank) as likeness
    from proposed
    join least_promising on least_promising.twin_key = proposed.twin_key
    join own_words as one on one.twin_key = proposed.twin_key
    join item_words as another on another.item_key = proposed.item_key and another.word_key = one.word_key
    where promise >= kept
    group by proposed.twin_key, proposed.item_key, another.popularity_rank
),

least_alike as (
    select twin_key, nth_largest(likeness, 40) as kept from compared group by twin_key
)

select twins.item_key as via_item_key, compared.item_key, alike
from compared
join least_alike on least_alike.twin_key = compared.twin_key
join (select distinct twin_key, item_key from wanted) as twins on twins.twin_key = compared.twin_key
where likeness >= kept and compared.item_key <> twins.item_key
