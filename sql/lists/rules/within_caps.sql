-- One row per place that a greedy pass down the ranking keeps under several --at-most. An item that one cap turns away
-- uses up no other, so the caps cannot be applied in turn. Each round is sure of the items that would fit even if all
-- before them were kept, and drops those for which the sure ones leave no room.
-- input: uncapped
-- supplies: kept_places otherwise
with every_round as (
    with recursive rounds (target, place, cap, category, room, is_settled) as (
        select target, rank, cap, category, room, 0
        from uncapped
        join item_categories on item_categories.item_key = uncapped.item_key
        union all
        select target, place, cap, category, room, is_settled
        from (
            select *, max(is_full) over (partition by target, place) as is_dropped, min(is_sure) over (partition by target) as is_settled
            from (
                select *, case when category is not null and sum(is_sure) over earlier >= room + is_sure then 1 else 0 end as is_full
                from (
                    select target, place, cap, category, room, min(fits) over (partition by target, place) as is_sure
                    from (
                        select *, case when category is null or row_number() over earlier <= room then 1 else 0 end as fits
                        from rounds
                        where is_settled = 0
                        window earlier as (partition by target, cap, category order by place)
                    ) as counted
                ) as judged
                window earlier as (partition by target, cap, category order by place)
            ) as filled
        ) as decided
        where is_dropped = 0
    )

    select * from rounds
)

select target, place
from every_round
where is_settled = 1 and cap = 1
