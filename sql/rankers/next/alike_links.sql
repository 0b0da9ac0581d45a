-- One row per item and each of its 150 best proposals: the cosine of their `item_words`. Of equals, the more popular leads.
-- supplies: link_weights when $links_from = 'alike'
with compared as (
    select proposed.owner, proposed.other, another.popularity_rank, sum(one.weight * another.weight) as weight
    from strongest(weighted_links => word_proposals, keep => 150) as proposed
    join item_words as one on one.item_key = proposed.owner
    join item_words as another on another.item_key = proposed.other and another.word_key = one.word_key
    group by proposed.owner, proposed.other, another.popularity_rank
)

select owner, other, 'alike' as signal, weight, weight_key(weight, popularity_rank) as sort_key
from compared
