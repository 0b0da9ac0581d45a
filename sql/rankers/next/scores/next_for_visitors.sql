-- `item_scores` for those of whom nothing is known: the chance that such a user takes the item.
-- input: asking_users, visitor_predictions
-- supplies: visitor_scores when $ranker = 'next'
with knee as (
    select bounds_of_the_rest() from item_signals
)

select
    asking_users.target,
    catalogue.item_key,
    catalogue.item_id,
    chance_of(visitor_standing(), visitor_knee) as score,
    predicted.prediction,
    'unknown_user' as basis
from asking_users
cross join catalogue
cross join knee
join item_signals on item_signals.item_key = catalogue.item_key
left join visitor_predictions as predicted on predicted.item_key = catalogue.item_key
