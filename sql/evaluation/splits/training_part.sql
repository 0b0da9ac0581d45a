-- One row per rating that a method may see; if asked, fewer than $item_ratings_below random ones of each item.
with drawn as (
    select
        user_id, item_id, rating, rated_at,
        row_number() over (partition by item_id order by draw(concat('thin', $salt, user_id, ':', item_id))) as turn
    from split
    where not is_hidden
)

select user_id, item_id, rating, rated_at from split where $item_ratings_below = 0 and not is_hidden
union all
select user_id, item_id, rating, rated_at from drawn where $item_ratings_below > 0 and turn < $item_ratings_below
