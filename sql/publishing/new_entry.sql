-- One row for the log of fits: this one is now live. Unless it is told, it keeps as many earlier fits as the last did.
-- input: fit_log
select
    (select coalesce(max(entry), 0) + 1 from fit_log) as entry,
    fit_id, method, settings, fitted_at,
    interactions, users, items, latest_event, recent_rows, recent_since,
    coalesce(
        (select max(value) from parameters where name = 'held_out_ndcg'),
        (select max(value) from parameters where name = 'held_out_rmse')
    ) as quality,
    coalesce(
        $earlier_kept,
        (select earlier_kept from fit_log where fit_id is not null order by entry desc limit 1),
        1
    ) as earlier_kept
from model
cross join data_sizes
