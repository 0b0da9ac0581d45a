-- One row per count of ratings: how many users, or items, have that many.
select n, count(*) as subjects
from subjects
group by n
order by n desc
