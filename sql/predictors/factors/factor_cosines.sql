-- One row per ordered pair of subjects: the cosine of their factors. Each is lengthened by its variances, which
-- shrinks a cosine that rests on few ratings.
-- supplies: near_subjects when $nearness = 'factors'
with fitted as (
    select user_id as id, user_key as subject, each_k(v_k, s_k) from user_vectors where $side = 'user'
    union all
    select item_id as id, item_key as subject, each_k(v_k, s_k) from item_vectors where $side = 'item'
),

measured as (
    select fitted.*, sqrt(sum_k(case when k <= $factors then v_k * v_k + s_k else 0 end)) as size from fitted
)

select
    one.id as owner,
    another.subject as other,
    sum_k(case when k <= $factors then one.v_k * another.v_k else 0 end) / (one.size * another.size) as similarity,
    coalesce(products.overlap, 0) as overlap
from measured as one
join measured as another on another.subject <> one.subject and another.subject <= fitted_subjects()
left join products(owner => 'id') on products.owner = one.id and products.other = another.subject
