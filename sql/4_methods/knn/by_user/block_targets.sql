-- `targets` for one block of askers.
select owner, subject, feature, x, taste
from whole
where owner between :block_first and :block_last
