-- One row: the joined rows that comparing all users takes under --max-raters.
select sum(cast(n as double) * case when $max_raters > 0 then least(n, $max_raters) else n end) as work
from item_tallies
