-- One row per pair and pooled rating. Each pool's weights add up to its share of the mix.
with pools as (
    select
        user_side.asker,
        item_side.item_key,
        case
            when user_side.is_own then 'similar_item'
            when item_side.is_same then 'similar_user'
            else 'similar_both'
        end as source,
        case
            when user_side.is_own then (1 - :user_share) * (1 - :smoothing)
            when item_side.is_same then :user_share * (1 - :smoothing)
            else :smoothing
        end as share,
        case
            when user_side.is_own then item_side.similarity
            when item_side.is_same then user_side.similarity
            else 1 / sqrt(1 / power(user_side.similarity, 2) + 1 / power(item_side.similarity, 2))
        end as weight,
        user_side.via_user_key,
        user_side.via_item_key,
        user_side.x
    from user_side
    join item_side on item_side.via_item_key = user_side.via_item_key
    join wanted on wanted.asker = user_side.asker and wanted.item_key = item_side.item_key
    where not (user_side.is_own and item_side.is_same)
)

select
    asker,
    item_key,
    source,
    via_user_key,
    via_item_key,
    share * weight / sum(weight) over (partition by asker, item_key, source) as weight,
    x
from pools
where share > 0
