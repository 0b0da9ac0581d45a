-- One row per two linked items and verb, where enough users did that to both. It also says whether enough took the
-- second one to five occasions after the first, and whether enough had both in one basket.
-- input: linked_items, via_items?
-- stored as: common_links
-- indexed by: via_item_key
with paired as (
    select
        one.item_key as via_item_key,
        another.item_key,
        one.verb,
        one.witness_key,
        once(one.age - another.age) as gap,
        one.basket = another.basket as is_one_basket
    from witnessed_occasions as one
    join via_items on via_items.item_key = one.item_key
    join witnessed_occasions as another on another.witness_key = one.witness_key
),

witnessed as (
    select
        via_item_key,
        item_key,
        verb,
        max(case when gap between 1 and 5 then 1 else 0 end) as is_after,
        max(case when is_one_basket then 1 else 0 end) as is_with
    from paired
    -- As a join, the links would be taken first, and multiply each occasion by all that its item leads to.
    where exists (
        select 1 from linked_items where linked_items.via_item_key = paired.via_item_key and linked_items.item_key = paired.item_key
    )
    group by via_item_key, item_key, verb, witness_key
)

select via_item_key, item_key, verb, are_many(sum(is_after)) as is_often_after, are_many(sum(is_with)) as is_often_with
from witnessed
group by via_item_key, item_key, verb
having are_many(count(*))
order by via_item_key
