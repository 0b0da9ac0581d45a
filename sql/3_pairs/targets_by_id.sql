-- `targets` for a view: grouping by the id lets a filter on that id reach the ratings.
select id as owner, subject, feature, x, taste
from vectors
