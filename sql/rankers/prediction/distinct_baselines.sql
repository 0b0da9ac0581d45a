-- One row: how many items differ in their baseline. With only one, all the scores may be ties.
select count(distinct round(prediction / $unit * 1e9)) as baselines
from item_baselines
