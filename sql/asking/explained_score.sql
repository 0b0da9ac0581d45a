-- The parts of one pair's ranking score, largest first, with titles.
select user_id, item_id, via_item_id, contribution, titles.title as via_title, signal
from reasons
left join titles on titles.item_text = cast(reasons.via_item_id as string)
order by significant(contribution) desc, bytewise(via_item_id), signal
