-- The stored links of the one user or item that is asked about.
select subjects.id as owner, links.other, links.similarity, links.overlap
from links
join subjects on subjects.subject = links.subject
where links.subject = :subject
