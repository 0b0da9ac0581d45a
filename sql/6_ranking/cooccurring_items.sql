-- One row per link that is kept: each item's nearest by the cosine of who rated them.
with cosines as (
    select
        products.owner,
        products.other,
        products.overlap,
        products.overlap / sqrt(cast(one.n as double) * another.n) as cosine
    from products
    join item_profiles as one on one.item_key = products.owner
    join item_profiles as another on another.item_key = products.other
    where products.overlap >= :min_overlap
),

placed as (
    select
        owner,
        other,
        overlap,
        cosine,
        row_number() over (partition by owner order by best_first(cosine, other)) as place
    from cosines
)

select owner as subject, other, cosine, cast(overlap as int) as overlap
from placed
where place <= :cooccurring_links
