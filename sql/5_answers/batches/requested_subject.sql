-- One row for the user or item that is asked about, if the model knows it.
select subject
from subjects
where cast(id as string) in (select cast(id as string) from requests)
