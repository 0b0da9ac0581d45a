-- One row per stored link between users.
select subject, other, similarity, overlap
from user_links
