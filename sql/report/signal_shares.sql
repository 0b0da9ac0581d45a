-- One row per signal: its mean part of the log-score, over the listed pairs. An item's own signals count by how
-- far they exceed the average item's, since what all items share moves none of them. Nor does the calibration.
with usual as (
    select
        avg(part(popular)) as popular,
        avg(part(trending)) as trending,
        avg(part(rising)) as rising,
        avg(part(adopted) + part(newcomers)) as newcomers
    from item_signals
)

select
    signal,
    sum(contribution - case signal
        when 'popular' then popular when 'trending' then trending when 'rising' then rising when 'newcomers' then newcomers else 0
    end) / (select count(*) from list_places) as part
from next_causes(scaled => true, target_pairs => list_places)
cross join usual
where signal <> 'calibration' and target in (select target from target_history)
group by signal
order by part
