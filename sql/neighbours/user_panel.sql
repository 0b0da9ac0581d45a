-- One row per rating that others are compared with under --max-raters: each item keeps its most
-- active raters. Keeping the same people for every item leaves their overlaps nearly whole.
-- stored as: user_panel
-- indexed by: subject, feature
-- users in: subject
with placed as (
    select
        vectors.subject,
        vectors.feature,
        vectors.x,
        vectors.taste,
        row_number() over (partition by vectors.feature order by user_keys.n desc, vectors.subject) as place
    from vectors(side => 'user')
    join user_keys on user_keys.user_key = vectors.subject
)

select subject, feature, x, taste
from placed
where place <= $max_raters
order by subject, feature
