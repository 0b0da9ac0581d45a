-- One row per rating: whether this split hides it. A hash of the ids decides, so every engine agrees.
-- input: evaluated, test_file
with drawn_users as (
    select user_id, row_number() over (order by draw(concat($salt, user_id))) as turn
    from (select distinct user_id from evaluated) as users
)

select
    user_id, item_id, rating, rated_at,
    draw(concat($salt, user_id, ':', item_id)) between $fold_start and $fold_end as is_hidden
from evaluated
where $split = 'folds'
union all
select
    evaluated.user_id, evaluated.item_id, evaluated.rating, evaluated.rated_at,
    test_file.user_id is not null as is_hidden
from evaluated
left join test_file on cast(test_file.user_id as string) = cast(evaluated.user_id as string)
    and cast(test_file.item_id as string) = cast(evaluated.item_id as string)
where $split = 'file'
union all
select user_id, item_id, rating, rated_at, is_hidden
from split_by_time
where $split = 'after'
union all
-- Given-N trains on some users, and then each of the others reveals $given ratings.
select
    evaluated.user_id, evaluated.item_id, evaluated.rating, evaluated.rated_at,
    drawn_users.turn > $train_users as is_hidden
from evaluated
join drawn_users on drawn_users.user_id = evaluated.user_id
where $split = 'users'
union all
select
    evaluated.user_id, evaluated.item_id, evaluated.rating, evaluated.rated_at,
    row_number() over (
        partition by evaluated.user_id order by draw(concat($salt, evaluated.user_id, ':', evaluated.item_id))
    ) > $given as is_hidden
from evaluated
join drawn_users on drawn_users.user_id = evaluated.user_id
where $split = 'given' and drawn_users.turn > $train_users
