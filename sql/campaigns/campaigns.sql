-- One row per campaign, the latest first: its design, and when it began.
-- input: recorded
select campaign, min(holdout) as holdout, min(against) as against, min(shown_at) as began_at
from recorded
group by campaign
order by began_at desc, campaign
