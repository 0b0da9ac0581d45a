-- One row per item and each of its 150 best proposals: the cosine of all their words.
select
    proposed.via_item_key,
    proposed.item_key,
    5 as link,
    sum(one.weight * another.weight) as weight,
    another.popularity_rank as turn
from strongest(link_weights => word_proposals, keep => 150) as proposed
join item_words as one on one.item_key = proposed.via_item_key
join item_words as another on another.item_key = proposed.item_key and another.word_key = one.word_key
group by proposed.via_item_key, proposed.item_key, another.popularity_rank
