-- `next` read an item's own three signals from the catalogue. The later ones have no weight, so they may be 0.
select
    item_key,
    ln(1 + cast(n as double)) as popular,
    ln(1 + lately) as trending,
    ln(1 + just_now) as rising,
    ln((lately + 0.01) / sum(lately + 0.01) over ()) as trending_share,
    ln((just_now + 0.01) / sum(just_now + 0.01) over ()) as rising_share,
    cast(0 as double) as adopted,
    cast(0 as double) as newcomers,
    cast(0 as double) as item_days,
    cast(0 as double) as item_repeats,
    cast(0 as double) as item_gap,
    least(
        popularity_rank, row_number() over (order by lately desc, item_key), row_number() over (order by just_now desc, item_key)
    ) <= 40 as is_head,
    (select nullif(max(value), 0) from fit.fit_parameters where name = 'latest') as log_end
from fit.new_catalogue
order by item_key
