-- One row per hidden rating: how far off its prediction was.
select
    hidden.user_id,
    hidden.item_id,
    answers.prediction - hidden.rating as error,
    case when answers.basis = 'neighbours' then 1 else 0 end as from_neighbours,
    case when hidden.rating between answers.low and answers.high then 1 when answers.low is not null then 0 end
        as inside
from hidden
join requested_predictions as answers on answers.position = hidden.position
