-- One row per item that the rules let through, the one with most users first.
-- input: ranks
select ranks.rank, ranks.item_id, titles.title, ranks.score
from ranks(item_scores => popularity_scores, asking_users => anybody, bars_pairs => false, ranges => 0, offers_only_repeats => false)
left join titles on titles.item_text = cast(ranks.item_id as string)
