-- `pool` without the subjects before this block, for passes that take each unordered pair once.
select subject, feature, x, taste
from whole_pool
where subject >= :block_first
