-- One row per rating of an item that could reach the least overlap with another. Sorted by item,
-- consecutive joined rows fall into few groups, which stay in the processor's cache.
select vectors.subject, vectors.feature, vectors.x, vectors.taste
from vectors
join item_tallies on item_tallies.item_key = vectors.subject
where item_tallies.n >= $least_overlap
order by vectors.subject, vectors.feature
