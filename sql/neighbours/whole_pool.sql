-- One row per rating of a subject that may be a neighbour. Those who came after the fit may not.
-- supplies: pool otherwise
select subject, feature, x, taste
from vectors
where subject <= case $side when 'user' then $users else most_items() end
