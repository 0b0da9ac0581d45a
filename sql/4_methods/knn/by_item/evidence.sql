-- One row per pair and pooled rating: of the items that the user rated, the :k most similar.
with placed as (
    select
        own_ratings.asker,
        item_links.other as item_key,
        own_ratings.user_key,
        item_links.subject,
        item_links.similarity,
        own_ratings.x,
        row_number() over (
            partition by own_ratings.asker, item_links.other
            order by best_first(item_links.similarity, item_links.subject)
        ) as place
    from own_ratings
    join item_links on item_links.subject = own_ratings.item_key
    join wanted on wanted.asker = own_ratings.asker and wanted.item_key = item_links.other
)

select
    asker,
    item_key,
    'similar_item' as source,
    user_key as via_user_key,
    subject as via_item_key,
    similarity as weight,
    x
from placed
where place <= :k
