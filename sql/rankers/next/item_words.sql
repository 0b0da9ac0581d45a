-- One row per item and each of its 32 rarest words that another item has too. A word belongs to its column, and
-- weighs ln(items / items with it); an item's weights are scaled to a length of 1.
with described_by as (
    select pieces_of($text_numbers) as text_number
),

written as (
    select catalogue.item_key, catalogue.popularity_rank, described_by.text_number, $numbered_text as content
    from items
    join catalogue on cast(catalogue.item_id as string) = cast(items.item_id as string)
    cross join described_by
),

pieces as (
    select item_key, popularity_rank, text_number, pieces_of(blanked(lower(content), $word_breaks)) as word
    from written
),

weighted as (
    select
        item_key,
        popularity_rank,
        cast(dense_rank() over (order by text_number, bytewise(word)) as int) as word_key,
        count(*) over (partition by text_number, word) as holders,
        ln((select cast(count(*) as double) from catalogue) / count(*) over (partition by text_number, word)) as weight
    from (select distinct * from pieces where word <> '') as words
),

scaled as (
    select
        item_key,
        popularity_rank,
        word_key,
        holders,
        weight / sqrt(sum(weight * weight) over (partition by item_key)) as weight,
        row_number() over (partition by item_key order by holders = 1, holders, word_key) as rarity
    from weighted
    where weight > 0
)

select item_key, popularity_rank, word_key, weight, row_number() over (partition by word_key order by popularity_rank) as turn
from scaled
where holders > 1 and rarity <= 32
