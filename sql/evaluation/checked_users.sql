-- One row for each of up to 3,000 users whose listed scores are checked against what they took.
-- input: known_users
select user_id
from (select distinct user_id from known_users where user_id is not null) as everybody
order by draw(concat('chances:', user_id))
limit 3000
