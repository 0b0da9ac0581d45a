-- One row per item that is to be sent. Nothing is sent that is not recorded, and a holdout is sent nothing.
-- input: sending
select user_id, rank, item_id, title, score, prediction, basis, reason, via_item_id
from sending
where item_id is not null and (arm = 'treated' or $has_second_arm)
