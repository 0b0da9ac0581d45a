-- One row per user whom the model can answer for. Answers are grouped by `target`, for which a batch puts a small
-- integer. Only a ranker of events is given the `users` who have done nothing yet.
-- input: histories
-- supplies: asking_users otherwise
select user_id as target, user_id
from (select user_id from histories union select user_id from users) as everybody
where user_id is not null
