-- One row per user and item that they have not rated, best first.
select
    ranked.asker as user_id,
    ranked.rank,
    ranked.item_id,
    titles.title,
    ranked.score,
    ranked.prediction,
    ranked.basis
from ranked
left join titles on titles.item_text = cast(ranked.item_id as string)
