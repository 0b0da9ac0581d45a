-- One row per item of a file that has a basket on each line. A basket's id comes from its line and from the file's
-- first 20, so a file counts once however often it is loaded, also as it grows, and another file's baskets are others.
-- input: listed
with baskets as (
    select line, dense_rank() over (order by line) as number, string_agg(item, chr(31) order by place) as items
    from listed
    group by line
),

opening as (
    select string_agg(items, chr(30) order by number) as text from baskets where number <= 20
)

select listed.line, listed.item, md5(opening.text || baskets.items)[:8] || '-' || baskets.number as basket
from listed
join baskets on baskets.line = listed.line
cross join opening
order by listed.line, listed.place
