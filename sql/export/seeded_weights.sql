-- One row per weight in a dbt package's seed, which has a row for each item: its id in brackets, and its links.
-- input: seed
with unpacked as (
    select item, pieces_of(links) as link from seed
)

select
    substr(unpacked.item, 2, length(unpacked.item) - 2) as via_item_text,
    substr(other.item, 2, length(other.item) - 2) as item_text,
    cast(split_part(link, ':', 2) as double) as weight
from unpacked
join seed as other on other.number = cast(nullif(split_part(link, ':', 1), '') as int)
