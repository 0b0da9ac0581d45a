-- One row per pair that may be recommended, with its place in the user's list. Scores are rounded to
-- 12 decimals first, because engines differ in a sum's last bit.
select
    asker,
    row_number() over (partition by asker order by round(score * 1e12) desc, item_key) as rank,
    item_key,
    item_id,
    score,
    prediction,
    basis
from scored
