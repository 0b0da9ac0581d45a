-- One row: how many links there are. With none, the lists are only ties.
-- input: rank_links
select count(*) as links
from rank_links
