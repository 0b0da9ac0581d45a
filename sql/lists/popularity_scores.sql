-- `item_scores` for those of whom nothing is known: each item's number of users.
-- input: asking_users, visitor_predictions
-- supplies: visitor_scores otherwise
select
    asking_users.target,
    catalogue.item_key,
    catalogue.item_id,
    cast(catalogue.n as double) as score,
    predicted.prediction,
    'unknown_user' as basis
from asking_users
cross join catalogue
left join visitor_predictions as predicted on predicted.item_key = catalogue.item_key
