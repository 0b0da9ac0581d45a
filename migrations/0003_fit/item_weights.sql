-- Two of `blend`'s terms had names that mean other things.
select via_item_key, item_key, taste as rated_alike, audience as same_raters, ease
from fit.item_weights
order by via_item_key
