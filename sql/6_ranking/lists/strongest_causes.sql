-- One row per listed pair: the item of the user's that raised it most.
with placed as (
    select
        asker,
        item_key,
        via_item_key,
        row_number() over (
            partition by asker, item_key order by round(contribution * 1e12) desc, via_item_key
        ) as place
    from causes
    where contribution > 0
)

select askers.user_id, item.item_id, coalesce(titles.title, cast(via.item_id as string)) as cause
from placed
join askers on askers.asker = placed.asker
join item_profiles as item on item.item_key = placed.item_key
join item_profiles as via on via.item_key = placed.via_item_key
left join titles on titles.item_text = cast(via.item_id as string)
where placed.place = 1
