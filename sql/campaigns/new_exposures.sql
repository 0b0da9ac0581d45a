-- The rows to record: the lists of the users who are new to the campaign.
-- input: exposed
select
    cast($campaign as string) as campaign,
    $stored_user_id as user_id,
    cast(arm as string) as arm,
    cast(rank as bigint) as rank,
    $stored_item_id as item_id,
    cast(score as double) as score,
    fit_id,
    cast($shown_at as timestamp) as shown_at,
    cast($holdout as double) as holdout,
    cast($against as string) as against,
    cast(title as string) as title,
    cast(prediction as double) as prediction,
    cast(basis as string) as basis,
    cast(reason as string) as reason,
    $stored_via_item_id as via_item_id
from arm_lists
where not exists (select 1 from exposed where cast(exposed.user_id as string) = arm_lists.user_text)
