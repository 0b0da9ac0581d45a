-- One row for each of up to 3,000 users whose held-out events the weights are fitted to.
select user_id
from (select distinct user_id from held_out_items) as users
where user_id in (select user_id from taken_interactions)
order by draw(concat('sampled:', user_id))
limit 3000
