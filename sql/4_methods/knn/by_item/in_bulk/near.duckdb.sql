-- One row per link to an item of the block, under one integer for its two items.
select
    cast(other as bigint) * :fitted_subjects + subject as pair,
    similarity,
    merit(similarity, subject) as merit
from item_links
where other between :block_first and :block_last
