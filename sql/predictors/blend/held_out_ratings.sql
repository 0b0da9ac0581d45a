-- One row per held-out rating that the trial model predicts. A sample of users is enough for a dozen numbers.
select user_id, item_id, rating
from current_ratings
where is_held_out(user_id, item_id) and draw(concat('calibration:', user_id)) < $calibrating_share
