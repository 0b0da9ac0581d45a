-- `user_versions`, as they are now.
select
    user_id,
    cast(sum(number_of(concat_ws(
        '|', cast(item_id as string), cast(epoch_of(occurred_at) as string), kind, cast(quantity as string), basket_id,
        cast(rating as string)
    ))) as bigint) as version
from all_events
where user_id is not null
group by user_id
