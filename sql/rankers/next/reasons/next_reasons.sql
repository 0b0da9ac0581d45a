-- One row per pair that has an event to cite, in the words of the signal that raised it most. What is said of other
-- people, enough of them must have done, or the reason says less.
-- supplies: cited_reasons when $ranker = 'next'
select
    causes.target,
    causes.item_key,
    via_item_id,
    case
        when signal = 'again' and verb = 'bought' and is_due then 'You are due to buy ' || title || ' again'
        when signal = 'again' then own_item_words(verb, title)
        when signal = 'alike' then 'Similar to ' || title
        when signal = 'walk' then 'Goes with ' || title
        when signal = 'near' and is_often_with then 'Often ' || verb || ' with ' || title
        when signal in ('follows', 'near') and is_often_after then 'Often ' || verb || ' after ' || title
        else shared_words(is_common, verb, title)
    end as reason
from witnessed_causes as causes
join habits on habits.target = causes.target and habits.item_key = causes.via_item_key
