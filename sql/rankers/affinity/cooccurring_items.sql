-- One row per item and each of the 100 with the most alike raters.
-- stored as: cooccurring_items
select subject, other, similarity, overlap
from nearest(side => 'item', owner => 'key', similarities => rater_cosines, keep => 100)
