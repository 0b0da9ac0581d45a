-- One row per link that is kept: each owner's first $keep under each signal, by their `sort_key`.
-- input: weighted_links
select *
from (
    select *, row_number() over (partition by owner, signal order by sort_key desc) as place
    from weighted_links
) as placed
where place <= $keep
