-- `targets` for the one user or item that is asked about.
select id as owner, subject, feature, x, taste
from vectors
where subject = :subject
