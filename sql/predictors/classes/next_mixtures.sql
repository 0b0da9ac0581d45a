-- One row per user: the M step for their shares. The prior is worth one rating, spread evenly over the classes.
select user_key, each_k((count_k + 1 / cast($width as double)) / (ratings + 1) as share_k)
from posterior_sums
where user_key is not null
