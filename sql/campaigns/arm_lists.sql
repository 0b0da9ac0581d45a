-- One row per user and place in their arm's list. A holdout has the lists that it would have been given. A user to whom
-- a second arm has nothing to offer still belongs to it, and has one row with no item.
-- input: own_lists, other_lists
select
    user_text, arm, cast($fit_id as bigint) as fit_id,
    rank, item_id, title, score, prediction, basis, reason, via_item_id
from arms
join own_lists on cast(own_lists.user_id as string) = arms.user_text
where arm = 'treated' or not $has_second_arm
union all
select
    user_text, arm, cast($other_fit_id as bigint),
    first_rank - 1 + rank, item_id, title, score, prediction, basis, reason, via_item_id  -- An audience keeps its ranks.
from arms
left join other_lists on cast(other_lists.user_id as string) = arms.user_text
where $has_second_arm and arm = 'control'
