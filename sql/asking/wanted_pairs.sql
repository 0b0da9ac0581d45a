-- One row per target, with the one item that is asked about.
select target, $item_key as item_key from targets
