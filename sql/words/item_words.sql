-- One row per item and each of its 32 rarest words that another item has too. A word belongs to its column, and
-- weighs ln(items / items with it); an item's weights are scaled to a length of 1.
with pieces as (
    select item_key, name, pieces_of(blanked(lower(content), $word_breaks)) as word
    from item_cells
    where name in ($text_columns)
),

held as (
    select distinct item_key, name, word from pieces where word <> ''
),

words as (
    select
        name,
        word,
        count(*) as holders,
        number_of(concat(name, ' ', word)) as one_mark,
        number_of(concat(word, '  ', name)) as other_mark,
        ln((select cast(count(*) as double) from catalogue) / count(*)) as weight,
        cast(row_number() over (order by count(*) = 1, count(*), bytewise(name), bytewise(word)) as int) as word_key
    from held
    group by name, word
),

scaled as (
    select
        item_key,
        word_key,
        holders,
        weight / sqrt(sum(weight * weight) over (partition by item_key)) as weight,
        sum(one_mark) over (partition by item_key) as one_mark,
        sum(other_mark) over (partition by item_key) as other_mark,
        row_number() over (partition by item_key order by word_key) as rarity
    from held
    join words on words.name = held.name and words.word = held.word
    where weight > 0
),

kept as (
    select
        scaled.item_key,
        popularity_rank,
        word_key,
        weight,
        n > 0 and popularity_rank <= 15000 as is_common,
        one_mark,
        other_mark
    from scaled
    join catalogue on catalogue.item_key = scaled.item_key
    where holders > 1 and rarity <= 32
)

select
    *,
    -- Items with the same words are compared once, as the first of them. Two sums of hashes tell the words.
    min(item_key) over (partition by is_common, one_mark, other_mark) as twin_key,
    row_number() over (partition by word_key order by popularity_rank) as turn
from kept
order by twin_key
