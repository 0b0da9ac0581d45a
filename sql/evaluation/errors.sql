-- One row per hidden rating: how far off its prediction was.
select
    test_part.user_id,
    test_part.item_id,
    answers.prediction - test_part.rating as error,
    case when answers.basis in ('neighbours', 'factors', 'classes') then 1 else 0 end as from_neighbours,
    case when test_part.rating between answers.low and answers.high then 1 when answers.low is not null then 0 end
        as inside
from test_part
join requested_predictions as answers on answers.position = test_part.position
