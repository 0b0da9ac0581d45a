-- DuckDB keeps a heap of plain numbers several times faster than a heap of rows.
-- input: weighted_links
-- faster form of: strongest
with keyed as materialized (
    select * from weighted_links
),

last_places as (
    select owner, signal, max(sort_key, least($keep, 999999))[-1] as sort_key
    from keyed
    group by owner, signal
)

select keyed.*
from keyed
join last_places on last_places.owner = keyed.owner and last_places.signal = keyed.signal
where keyed.sort_key >= last_places.sort_key
