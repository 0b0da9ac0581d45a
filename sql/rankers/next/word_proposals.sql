-- One row per item and other that its words propose, ordered by those words' part of the cosine. A word proposes only
-- its 200 most popular items, so that a common one squares nothing.
-- input: via_items?
select
    one.item_key as owner,
    another.item_key as other,
    0 as signal,
    weight_key(sum(one.weight * another.weight), another.popularity_rank) as sort_key
from item_words as one
join via_items on via_items.item_key = one.item_key
join item_words as another on another.word_key = one.word_key
where another.turn <= 200 and another.item_key <> one.item_key
group by one.item_key, another.item_key, another.popularity_rank
