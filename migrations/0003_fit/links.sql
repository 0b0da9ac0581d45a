-- The links of `next` stood in three tables, and went by numbers.
select numbered.via_item_key, numbered.item_key, signal_weights.signal_key, numbered.weight
from (
    select via_item_key, item_key, case link when 1 then 'together' when 2 then 'follows' else 'near' end as signal, weight
    from fit.history_links
    union all
    select via_item_key, item_key, 'walk', weight from fit.walk_links
    union all
    select via_item_key, item_key, 'alike', weight from fit.alike_links
) as numbered
join fit.new_signal_weights as signal_weights on signal_weights.signal = numbered.signal
order by via_item_key
