-- `next_places`, with every signal that the sum, the trees or the calibration reads. A habit's are 0 for an item that is
-- not in the target's history.
select
    pairs.*,
    pairs.total - pairs.mass as softmax,
    item.popular, item.trending, item.rising, item.trending_share, item.rising_share,
    item.adopted, item.newcomers, item.item_days, item.is_head,
    coalesce(own.again_last, 0) as again_last,
    coalesce(own.again_recent, 0) as again_recent,
    coalesce(own.again_all, 0) as again_all,
    coalesce(own.seen, 0) as seen,
    coalesce(own.had, 0) as had,
    coalesce(own.times, 0) as times,
    coalesce(own.occasions_since, 0) as occasions_since,
    coalesce(own.days_since, 0) as days_since,
    coalesce(own.own_occasions, 0) as own_occasions,
    coalesce(own.share, 0) as share,
    coalesce(own.item_repeats, 0) as item_repeats,
    coalesce(own.user_repeats, 0) as user_repeats,
    coalesce(own.early, 0) as early,
    coalesce(own.late, 0) as late,
    coalesce(own.own_popular, 0) as own_popular,
    coalesce(own.own_trending, 0) as own_trending,
    coalesce(own.own_rising, 0) as own_rising,
    person.user_events,
    person.own_occasions as user_occasions,
    person.idle_days
from next_places as pairs
join item_signals as item on item.item_key = pairs.item_key
left join habits as own on own.target = pairs.target and own.item_key = pairs.item_key
left join (select * from habits where turn = 1) as person on person.target = pairs.target
