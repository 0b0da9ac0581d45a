-- What the fit counted of its data. It did not keep its latest rows, so the last moment stands for two of them.
with counted as (
    select
        max(case when name in ('events', 'ratings') then value end) as interactions,
        max(case when name in ('event_users', 'users') then value end) as users,
        max(case when name in ('event_items', 'items') then value end) as items,
        epoch_to_utc(nullif(max(case when name = 'latest' then value end), 0)) as latest_event
    from fit.fit_parameters
)

select
    cast(interactions as bigint) as interactions,
    cast(users as bigint) as users,
    cast(items as bigint) as items,
    latest_event,
    cast(case when latest_event is null then 0 else 2 end as bigint) as recent_rows,
    least(latest_event, utc_now()) as recent_since
from counted
