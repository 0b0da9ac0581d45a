-- One row per item whose state has changed. It may rise into a list if it was barred, or has more boost, or another category.
with compared as (
    select
        live.*,
        live.boost is distinct from seen.boost or live.categories is distinct from seen.categories as has_moved,
        live.boost is not null and not coalesce(live.boost <= seen.boost and live.categories = seen.categories, false) as may_rise,
        seen.item_key is null or live.title is distinct from seen.title as is_retitled
    from item_states as live
    left join seen_items as seen on seen.item_key = live.item_key
)

select * from compared where has_moved or is_retitled
