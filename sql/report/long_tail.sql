-- One row per count of ratings: how many users, or items, have that many.
select n, count(*) as subjects
from subject_sizes
group by n
order by n desc
