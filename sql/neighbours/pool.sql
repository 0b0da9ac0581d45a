-- One row per rating of a subject that may be a neighbour. Those who came after the fit may not.
select subject, feature, x, taste
from vectors
where ($side = 'item' or $max_raters = 0) and subject <= fitted_subjects()
union all
select subject, feature, case $compared when 'taken' then 1 else x end as x, taste
from user_panel
where $side = 'user' and $max_raters > 0
