-- The parts of one pair's prediction, largest first, with titles.
select
    explanations.user_id,
    explanations.item_id,
    explanations.source,
    explanations.via_user_id,
    explanations.via_item_id,
    explanations.contribution,
    titles.title as via_title
from explanations
left join titles on titles.item_text = cast(explanations.via_item_id as string)
order by abs(explanations.contribution) desc, explanations.via_user_id, explanations.via_item_id
