-- One row per user whose stored list the `changed_items` may alter. It holds one, or its reasons name one, or one may now
-- beat its last place. An item that is not in a full reserve scores no more than the last that is.
with last_places as (
    select user_id, score - 1e-9 * abs(score) as score from top_lists where rank = $store_top
),

risen as (
    select user_id, score * boost as score
    from reserves
    join changed_items on changed_items.item_id = reserves.item_id
    where may_rise
    union all
    select user_id, greatest(score * least_boost, score * most_boost)
    from reserves
    cross join (select min(boost) as least_boost, max(boost) as most_boost from changed_items where may_rise) as rising
    where rank = $reserve and most_boost is not null
)

select user_id from top_lists where item_id in (select item_id from changed_items where has_moved)
union
select user_id from top_lists where via_item_id in (select item_id from changed_items where is_retitled)
union
select risen.user_id
from risen
left join last_places on last_places.user_id = risen.user_id
where coalesce(risen.score >= last_places.score, true)
