-- One row per rating of a subject that may be a neighbour. Those who came after the fit may not.
select subject, feature, x, taste
from vectors
where subject <= :fitted_subjects
