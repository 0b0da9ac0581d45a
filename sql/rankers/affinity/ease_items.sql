-- One row per item in EASE's matrix, in the matrix's order.
select item_key, n
from item_tallies
where popularity_rank <= $ease_items
order by popularity_rank
