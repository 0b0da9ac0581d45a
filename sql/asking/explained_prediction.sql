-- The parts of one pair's prediction, largest first, with titles. With an unknown id, it has only the one.
with parts as (
    select target as user_id, item_id, source, via_user_id, via_item_id, contribution
    from prediction_parts
    where $is_known
    union all
    select
        user_id,
        item_id,
        'baseline' as source,
        cast(null as string) as via_user_id,
        cast(null as string) as via_item_id,
        prediction as contribution
    from requested_predictions
    where not $is_known
)

select parts.*, titles.title as via_title
from parts
left join titles on titles.item_text = cast(parts.via_item_id as string)
order by significant(abs(parts.contribution)) desc, bytewise(parts.via_user_id), bytewise(parts.via_item_id)
