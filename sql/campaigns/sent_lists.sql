-- One row per item that is to be sent. Nothing is sent that is not recorded, and a holdout is sent nothing.
-- input: sending
select sending.user_id, lists.rank, lists.item_id, title, lists.score, prediction, basis, reason, via_item_id
from arm_lists as lists
join sending
    on cast(sending.user_id as string) = lists.user_text and cast(sending.item_id as string) = cast(lists.item_id as string)
where lists.arm = 'treated' or $has_second_arm
