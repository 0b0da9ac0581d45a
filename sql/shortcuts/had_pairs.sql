-- One row per target and item that they have had: all that need be scored under --offer again.
select target, item_key from target_history where has_had = 1
