-- One row per item and class of items: its share, at random.
with drawn as (
    select item_key, item_class, 0.1 + uniform_of(number_of(cast(item_id as string)), item_class) as odds
    from item_profiles
    cross join item_classes
)

select item_key, item_class, odds / sum(odds) over (partition by item_key) as share
from drawn
