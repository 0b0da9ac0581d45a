-- One row per target and item of theirs: the one of most occasions first, and of those the latest.
-- input: target_pairs?
-- supplies: causes when $ranker = 'again'
select
    own.target,
    own.item_key,
    own.item_key as via_item_key,
    'again' as signal,
    times + 1 / cast(age + 2 as double) as contribution
from target_history as own
join target_pairs on target_pairs.target = own.target and target_pairs.item_key = own.item_key
