-- `next_places`, with every signal that the sum, the trees or the calibration reads.
select
    pairs.*,
    pairs.total - pairs.mass as softmax,
    item.popular, item.trending, item.rising, item.trending_share, item.rising_share,
    item.adopted, item.newcomers, item.item_days, item.is_head,
    habit_signals(),
    person.user_events,
    person.own_occasions as user_occasions,
    person.idle_days
from next_places as pairs
join item_signals as item on item.item_key = pairs.item_key
left join habits as own on own.target = pairs.target and own.item_key = pairs.item_key
left join (select * from habits where turn = 1) as person on person.target = pairs.target
