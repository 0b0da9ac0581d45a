-- One row per fit that was ever published, with the figures that it had then. A script's runs are one fit: the latest.
-- input: fit_log
with entries as (
    select
        *,
        max(entry) over (partition by fit_id) = max(entry) over () as is_live,
        row_number() over (partition by fit_id order by fitted_at desc, entry) as place
    from fit_log
)

select fit_id, is_live, method, settings, fitted_at, interactions, users, items, latest_event, quality
from entries
where place = 1 and fit_id is not null
order by fitted_at
