-- One row per pair and item of the user's that was pooled for it: its part of the prediction.
select
    contributions.asker,
    contributions.item_key,
    contributions.via_item_key,
    asked.spread * contributions.lift as contribution
from contributions
join asked on asked.asker = contributions.asker and asked.item_key = contributions.item_key
where contributions.source = 'similar_item'
