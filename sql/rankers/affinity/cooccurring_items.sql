-- One row per item and each of the 100 with the most alike raters.
-- stored as: cooccurring_items
select owner as subject, other, similarity, overlap
from strongest(weighted_links => similar_pairs, similarities => rater_cosines, side => 'item', owner => 'key', keep => 100)
order by subject
