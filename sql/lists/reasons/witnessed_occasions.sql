-- One row per user, occasion, verb and item that may bear a reason out: each user's latest longest_history(), of the
-- items that have enough users. Only in a log with no users at all does a basket stand for one.
with occasions as (
    select distinct
        coalesce(cast(user_id as string), concat_ws(' ', basket_id, cast(cast(occurred_at as date) as string))) as witness,
        case when user_id is null then 0 else age end as age,
        coalesce(basket_id, cast(occurred_at as string)) as basket,
        verb,
        catalogue.item_key
    from taken_interactions
    join catalogue on catalogue.item_id = taken_interactions.item_id
    where are_many(catalogue.n) and (user_id is not null or ($event_users = 0 and basket_id is not null))
),

witnesses as (
    select witness, verb, key_in_lots(concat_ws(' ', verb, witness)) as witness_key
    from (select distinct witness, verb from occasions) as distinct_witnesses
),

placed as (
    select
        witness_key,
        occasions.verb,
        item_key,
        cast(age as int) as age,
        case when basket is not null then cast(dense_rank() over (partition by witness_key order by basket) as int) end as basket,
        row_number() over (partition by witness_key order by age, item_key, bytewise(basket)) as place
    from occasions
    join witnesses on witnesses.witness = occasions.witness and witnesses.verb = occasions.verb
)

select witness_key, verb, item_key, age, basket
from placed
where place <= longest_history()
order by item_key
