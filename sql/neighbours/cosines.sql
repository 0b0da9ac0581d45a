-- One row per ordered pair with a feature in common: how alike their whole vectors are, with 0 for
-- what is unrated. $damping lengthens both vectors, which shrinks a cosine that rests on few ratings.
-- supplies: user_similarities otherwise
with own_norms as (
    select owner, sum(x * x) as squares
    from own_vectors
    group by owner
)

select
    products.owner,
    products.other,
    case $projection
        when 'cosine' then coalesce(
            products.xy / nullif(sqrt((own_norms.squares + $damping) * (norms.squares + $damping)), 0), 0
        )
        else 1 / (1 + sqrt(greatest(own_norms.squares + norms.squares - 2 * products.xy, 0)))
    end as similarity,
    products.overlap
from products
join own_norms on own_norms.owner = products.owner
join norms on norms.subject = products.other
