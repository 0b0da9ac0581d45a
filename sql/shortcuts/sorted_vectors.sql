-- One row per rating of a subject that could reach the least overlap with another. Sorted by subject,
-- consecutive joined rows fall into few groups, which stay in the processor's cache.
select vectors.subject, vectors.feature, vectors.x, vectors.taste
from vectors
join subjects on subjects.subject = vectors.subject
where subjects.n >= $least_overlap
order by vectors.subject, vectors.feature
