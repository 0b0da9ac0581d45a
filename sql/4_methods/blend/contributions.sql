-- One row per pair and pooled rating: its part of `pooled.lift`.
select
    asker,
    item_key,
    source,
    via_user_key,
    via_item_key,
    x * (
        :taste_weight * taste / (sum(taste) over pair + 1)
        + :audience_weight * audience / (sum(audience) over pair + 1)
        + :ease_weight * ease / (sum(ease) over pair + 1)
        + :peers_weight * peers / (sum(peers) over pair + 1)
    ) as lift
from evidence
window pair as (partition by asker, item_key)
