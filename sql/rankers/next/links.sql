-- One row per item, signal and each of the 100 items that it leads to most. The fit adds the links of each file that
-- supplies `link_weights`, in turn.
-- input: link_weights
-- stored as: links
-- indexed by: via_item_key
select kept.owner as via_item_key, kept.other as item_key, signal_weights.signal_key, kept.weight
from strongest(weighted_links => link_weights, keep => 100) as kept
join signal_weights on signal_weights.signal = kept.signal
order by via_item_key
