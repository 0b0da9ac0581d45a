-- One row per signal: its mean part of the log-score, over the listed pairs. An item's own signals count by how
-- far they exceed the average item's, since what all items share moves none of them.
with usual as (
    select signal, avg(contribution) as contribution from own_parts group by signal
)

select
    causes.signal,
    sum(causes.contribution - coalesce(usual.contribution, 0)) / (select count(*) from listed_pairs) as part
from event_causes(scaled => true, target_pairs => listed_pairs) as causes
left join usual on usual.signal = causes.signal
group by causes.signal
order by part
