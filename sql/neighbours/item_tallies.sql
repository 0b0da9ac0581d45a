-- One row per item that is compared: how many users rated it, or took it, and its place by that.
-- input: fitted_ratings
select item_key, count(*) as n, cast(row_number() over (order by count(*) desc, item_key) as int) as popularity_rank
from fitted_ratings
where item_key is not null
group by item_key
