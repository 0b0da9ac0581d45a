-- `user_versions`, as they are now. A user's row in `users` counts where a list may depend on it.
with marks as (
    select user_id, number_of(concat_ws(
        '|', cast(item_id as string), cast(epoch_of(occurred_at) as string), kind, cast(quantity as string), basket_id,
        cast(rating as string)
    )) as mark
    from interactions
    union all
    select user_id, case when $has_segments then number_of(cast(cells as string)) else 0 end as mark from users
)

select user_id, cast(sum(mark) as bigint) as version
from marks
where user_id is not null
group by user_id
