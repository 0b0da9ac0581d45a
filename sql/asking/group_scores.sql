-- One row per item that each of a group's members may be offered: their mean score, or their lowest.
-- input: members_scores
select
    0 as target,
    item_key,
    item_id,
    case $grouping when 'average' then avg(score) else min(score) end as score,
    case $grouping when 'average' then avg(prediction) else min(prediction) end as prediction,
    max(basis) as basis,
    min(category) as category
from members_scores
group by item_key, item_id
having count(*) = $members
