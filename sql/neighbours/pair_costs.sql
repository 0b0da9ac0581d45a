-- One row: the users' pair work under --max-raters, and how many items differ in their clipped baseline.
select
    sum(cast(n as double) * case when $max_raters > 0 then least(n, $max_raters) else n end) as capped_work,
    count(distinct round(clip($mean + bias) / $unit * 1e9)) as distinct_baselines
from item_profiles
