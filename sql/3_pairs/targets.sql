-- One row per rating of a subject in the block at hand. `owner` is what the results are grouped by.
select vectors.subject as owner, vectors.subject, vectors.feature, vectors.x, vectors.taste
from vectors
join chosen on chosen.subject = vectors.subject
where vectors.subject between :block_first and :block_last
