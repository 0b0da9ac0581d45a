-- One row per fifth of the listed items, from the lowest scores: the chance that they claimed, and the share that was taken.
select fifth, count(*) as places, avg(score) as mean_score, avg(cast(is_hit as double)) as share_taken
from (select score, is_hit, ntile(5) over (order by score) as fifth from listed_chances) as placed
group by fifth
order by fifth
