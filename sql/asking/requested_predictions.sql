-- One row per request. An unknown user or item is flagged, and has bias 0 unless the mean is asked for.
-- input: requests, intervals
with answered as (
    select
        requests.position,
        requests.user_id,
        requests.item_id,
        coalesce(
            intervals.prediction,
            case when $unknown_ids = 'mean' then $mean end,
            clip($mean + coalesce(target_profiles.bias, 0) + coalesce(item_profiles.bias, 0))
        ) as prediction,
        intervals.low,
        intervals.high,
        case
            when $blind_scatter_margin > 0
                then $blind_scatter_margin * coalesce(target_profiles.scatter, item_profiles.scatter, $unit)
            else $blind_margin
        end as blind_margin,
        coalesce(intervals.support, 0) as support,
        case
            when target_profiles.target is null then 'unknown_user'
            when item_profiles.item_key is null then 'unknown_item'
            else intervals.basis
        end as basis,
        current_ratings.rating
    from requests
    left join target_profiles on cast(target_profiles.user_id as string) = cast(requests.user_id as string)
    left join item_profiles on cast(item_profiles.item_id as string) = cast(requests.item_id as string)
    left join intervals on intervals.target = target_profiles.target and intervals.item_key = item_profiles.item_key
    left join current_ratings on current_ratings.user_id = target_profiles.user_id
        and cast(current_ratings.item_id as string) = cast(requests.item_id as string)
)

select
    position,
    user_id,
    item_id,
    prediction,
    coalesce(low, case when blind_margin > 0 then greatest(prediction - blind_margin, $low) end) as low,
    coalesce(high, case when blind_margin > 0 then least(prediction + blind_margin, $high) end) as high,
    cast(support as bigint) as support,
    basis,
    rating
from answered
