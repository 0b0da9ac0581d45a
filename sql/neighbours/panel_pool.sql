-- One row per rating of a user who may be a neighbour under --max-raters.
-- supplies: pool when $side = 'user' and $max_raters > 0
select subject, feature, case $compared when 'taken' then 1 else x end as x, taste
from user_panel
