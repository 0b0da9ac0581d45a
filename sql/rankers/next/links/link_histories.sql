-- One row per user, occasion and item that links are learned from: each user's latest longest_history(), which bounds
-- what a bot can cost. A basket with no user counts as a user of one occasion.
with occasions as (
    select distinct
        user_id,
        case when user_id is null then concat_ws(' ', basket_id, cast(cast(occurred_at as date) as string)) end as visit,
        case when user_id is null then 0 else age end as age,
        catalogue.item_key
    from taken_interactions
    join catalogue on catalogue.item_id = taken_interactions.item_id
    where user_id is not null or basket_id is not null
),

placed as (
    select
        cast(dense_rank() over (order by user_id, visit) as int) as user_key,
        item_key,
        cast(age as int) as age,
        row_number() over (partition by user_id, visit order by age, number_of(cast(item_key as string)), item_key) as place
    from occasions
),

kept as (
    select user_key, item_key, age, row_number() over (partition by user_key, item_key order by age) = 1 as is_latest
    from placed
    where place <= longest_history()
)

select
    user_key,
    item_key,
    age,
    is_latest,
    1 / sqrt(count(*) over (partition by user_key, age)) as occasion_share,
    1 / sqrt(sum(case when is_latest then 1 else 0 end) over (partition by user_key) + 1) as user_share
from kept
order by item_key
