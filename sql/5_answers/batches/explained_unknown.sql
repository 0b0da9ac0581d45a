-- The one part of a prediction for an unknown user or item.
select
    user_id,
    item_id,
    'baseline' as source,
    cast(null as string) as via_user_id,
    cast(null as string) as via_item_id,
    prediction as contribution,
    cast(null as string) as via_title
from predicted
