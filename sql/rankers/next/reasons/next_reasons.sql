-- One row per pair that has an event to cite, in the words of the signal that raised it most. What is said of other
-- people, enough of them must have done, or the reason says less.
-- supplies: cited_reasons when $ranker = 'next'
select causes.target, causes.item_key, via_item_id, words_of_the_signal() as reason
from witnessed_causes as causes
join (select target, item_key, is_due from habits) as habits on habits.target = causes.target and habits.item_key = causes.via_item_key
