-- One row per signal: its mean part of the log-score, over the listed pairs. An item's own signals count by how
-- far they exceed the average item's, since what all items share moves none of them.
with usual as (
    select own.signal, avg(signal_part(x, weight, 1)) as contribution
    from item_signals as own
    join signal_weights on signal_weights.signal = own.signal
    group by own.signal
)

select
    causes.signal,
    sum(causes.contribution - coalesce(usual.contribution, 0)) / (select count(*) from list_places) as part
from next_causes(scaled => true, target_pairs => list_places) as causes
left join usual on usual.signal = causes.signal
group by causes.signal
order by part
