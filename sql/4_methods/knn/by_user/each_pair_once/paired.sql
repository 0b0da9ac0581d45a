-- `similarities` for a block of askers, from whichever side of `user_pairs` holds them.
select askers.asker as owner, user_pairs.other, user_pairs.similarity
from askers
join user_pairs on user_pairs.owner = askers.user_key
union all
select askers.asker, user_pairs.owner, user_pairs.similarity
from askers
join user_pairs on user_pairs.other = askers.user_key
