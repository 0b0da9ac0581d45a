-- One row per user of a campaign: their arm, and when their time starts, in epoch seconds. To size a campaign, all are
-- given one $trial_start in the past.
-- input: exposed
select cast(user_id as string) as user_text, min(arm) as arm, coalesce($trial_start, epoch_of(min(shown_at))) as start
from exposed
group by cast(user_id as string)
