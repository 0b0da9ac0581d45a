-- One row per user with current ratings. Answers are grouped by `target`: the user's id, or in a batch a
-- small integer. Reading the current ratings here is what makes a new one count at once.
-- supplies: targets otherwise
with raters as (
    select user_stats.*, user_profiles.user_key
    from user_stats
    left join user_profiles on user_profiles.user_id = user_stats.user_id
)

select user_id as target, * from raters where not $in_batch
union all
select cast(row_number() over (order by bytewise(user_id)) as int) as target, * from raters where $in_batch
