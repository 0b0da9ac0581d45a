-- One row per pair that has a cause to cite: `packed_causes`, unpacked.
select target, item_key, cast(8388607 - (best % (8 * 8388608) - best % 8) / 8 as int) as via_item_key, best % 8 as wording
from packed_causes
