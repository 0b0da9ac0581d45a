-- One row: the user term's regulariser, a multiple of its typical weight, which is a squared similarity.
select coalesce($caution * exp(avg(2 * ln(similarity))), 1) as user_regulariser
from user_links
