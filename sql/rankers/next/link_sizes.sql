-- One row per item: sqrt(its users + 5). The 5 shrinks a link that rests on few.
select item_key, sqrt(count_if(is_latest) + 5) as size
from link_histories
group by item_key
