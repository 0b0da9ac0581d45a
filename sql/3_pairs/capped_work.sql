-- One row: the joined rows that comparing all users takes under --max-raters.
select sum(cast(n as double) * least(n, :max_raters)) as work
from item_profiles
