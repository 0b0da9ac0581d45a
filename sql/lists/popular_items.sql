-- One row per item that the rules let through, the one with most users first.
select ranked.rank, ranked.item_id, titles.title, ranked.score
from ranked(item_scores => popularity_scores, asking_users => anybody, bars_pairs => false, offers_only_repeats => false)
left join titles on titles.item_text = cast(ranked.item_id as string)
