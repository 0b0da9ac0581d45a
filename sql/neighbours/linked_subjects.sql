-- One row per link that the model stores.
-- input: stored_links
-- supplies: near_subjects when $nearness = 'links'
select subjects.id as owner, links.other, links.similarity, links.overlap
from stored_links as links
join subjects on subjects.subject = links.subject
