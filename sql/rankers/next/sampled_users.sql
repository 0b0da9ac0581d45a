-- One row per user whose held-out events the weights are fitted to.
select user_id
from (select distinct user_id from held_out_items) as users
where user_id in (select user_id from aged_events)
order by draw(concat('sampled:', user_id))
limit $most_sampled_users
