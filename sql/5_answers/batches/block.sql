-- The rows of one block of askers.
select *
from whole
where asker between :block_first and :block_last
