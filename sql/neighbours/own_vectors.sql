-- One row per rating of a subject whose neighbours are sought. Results are grouped by `owner`: the subject's
-- key in a fit, its id in a view, where a filter on the id must reach the ratings, or the target in an answer.
-- A pass that takes each pair once compares the pool with itself.
-- input: compared_subjects?, pool
select vectors.subject as owner, vectors.subject, vectors.feature, vectors.x, vectors.taste
from vectors
join compared_subjects on compared_subjects.user_key = vectors.subject
where $owner = 'key'
union all
select subject as owner, subject, feature, x, taste from pool where $owner = 'key in the pool'
union all
select id as owner, subject, feature, x, taste from vectors where $owner = 'id'
union all
select target_profiles.target as owner, vectors.subject, vectors.feature, vectors.x, vectors.taste
from target_profiles
join vectors on vectors.subject = target_profiles.user_key
where $owner = 'target'
