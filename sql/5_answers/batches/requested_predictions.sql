-- One row per request. An unknown user or item is flagged, and has bias 0 unless the mean is asked for.
with answered as (
    select
        requests.position,
        requests.user_id,
        requests.item_id,
        coalesce(
            intervals.prediction,
            case when :unknown_ids = 'mean' then :mean end,
            least(greatest(:mean + coalesce(askers.bias, 0) + coalesce(item_profiles.bias, 0), :low), :high)
        ) as prediction,
        intervals.low,
        intervals.high,
        coalesce(intervals.support, 0) as support,
        case
            when askers.asker is null then 'unknown_user'
            when item_profiles.item_key is null then 'unknown_item'
            else intervals.basis
        end as basis,
        history.rating
    from requests
    left join askers on cast(askers.user_id as string) = cast(requests.user_id as string)
    left join item_profiles on cast(item_profiles.item_id as string) = cast(requests.item_id as string)
    left join intervals on intervals.asker = askers.asker and intervals.item_key = item_profiles.item_key
    left join history on history.user_id = askers.user_id
        and cast(history.item_id as string) = cast(requests.item_id as string)
)

select
    position,
    user_id,
    item_id,
    prediction,
    coalesce(low, case when :has_intervals then greatest(prediction - :blind_margin, :low) end) as low,
    coalesce(high, case when :has_intervals then least(prediction + :blind_margin, :high) end) as high,
    cast(support as bigint) as support,
    basis,
    rating
from answered
