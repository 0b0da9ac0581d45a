-- One user's first :n neighbours.
select user_id, other_id, rank, similarity, overlap
from user_neighbours
where rank <= :n
order by rank
