-- `users`, as a model reads it: each row's id, and all its cells as text by their columns' names.
select user_id, cells_of(sqlrec_row) as cells
from users as sqlrec_row
