-- The parts of one pair's ranking score, largest first, with titles.
select reasons.user_id, reasons.item_id, reasons.via_item_id, reasons.contribution, titles.title as via_title
from reasons
left join titles on titles.item_text = cast(reasons.via_item_id as string)
order by reasons.contribution desc, reasons.via_item_id
