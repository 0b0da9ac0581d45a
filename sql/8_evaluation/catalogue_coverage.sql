-- One row: the share of the fitted items that stand in somebody's list.
select cast(count(distinct item_id) as double) / :items as share
from listed
