-- One row per signal: the numbers that the driver fitted to `weight_sample`. An item's own signal has one `weight`.
-- A signal of links has a weight and a scale, its typical size, for each weighting of the history. Every reader joins
-- this table, so a signal with no row counts for nothing.
-- input: given_rows
-- stored as: signal_weights
select signal_key, signal, weight, last_weight, last_scale, recent_weight, recent_scale, all_weight, all_scale
from given_rows
