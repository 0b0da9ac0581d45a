-- One row per item and neighbour that --where lets through. Under `next`, an item that no user has taken has those
-- that are like it in words.
-- input: allowed_items?
with near as (
    select id as item_id, other_id, rank, similarity, overlap
    from neighbours(side => 'item', nearness => $item_nearness, links => item_links)
    union all
    select one.item_id, another.item_id, -weight_key(links.weight, another.popularity_rank), links.weight, 0
    from alike_links as links
    join catalogue as one on one.item_key = links.via_item_key
    join catalogue as another on another.item_key = links.item_key
    where $ranker = 'next' and not exists (select 1 from item_profiles where item_profiles.item_id = one.item_id)
)

select near.item_id, other_id, row_number() over (partition by near.item_id order by near.rank) as rank, similarity, overlap
from near
join allowed_items on allowed_items.item_id = near.other_id
