-- One row per held-out rating that is predicted. A sample of users is enough for a dozen numbers.
select user_id, item_id, rating
from marked
where is_held_out and md5(concat('calibration:', user_id)) < :user_share
