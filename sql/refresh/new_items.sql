-- One row per item that has come since the fit, as `catalogue` would hold it before anybody had taken it.
with named as (
    select item_id from taken_interactions
    union all
    select item_id from items where $items_share_ids and item_id is not null
),

keyed as (
    select item_id, cast((select count(*) from catalogue) + row_number() over (order by bytewise(item_id)) as int) as place
    from (select item_id from named except select item_id from catalogue) as unknown_items
)

select item_id, item_key_of(place) as item_key, 0 as n, place as popularity_rank, 0 as lately, 0 as just_now
from keyed
