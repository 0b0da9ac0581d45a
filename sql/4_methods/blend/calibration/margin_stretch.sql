-- One row: the factor on the margins that puts four in five held-out ratings inside them.
select percentile_cont(0.8) within group (
    order by abs(truths.rating - intervals.prediction) / intervals.margin
) as stretch
from truths
join intervals on intervals.asker = truths.asker and intervals.item_key = truths.item_key
