-- One row per user: the M step for their shares. The prior is worth one rating, spread evenly over the classes.
select user_key, each_k((sum(posterior_k) + 1 / cast($width as double)) / (count(*) + 1) as share_k)
from posteriors
group by user_key
