-- One row per campaign, user and place in the list that they were given, or would have been.
-- input: recorded
select campaign, user_id, arm, rank, item_id, score, fit_id, shown_at from recorded
