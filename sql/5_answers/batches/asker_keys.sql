-- A batch has `askers` in a table already.
select asker, user_key
from askers
