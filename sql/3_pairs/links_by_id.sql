-- One row per stored link, under its subject's id.
select subjects.id as owner, links.other, links.similarity, links.overlap
from links
join subjects on subjects.subject = links.subject
