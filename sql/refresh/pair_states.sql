-- One row per user of whom --exclude or --only speaks: a number that any change to their rows there moves.
-- input: exclusions
with marks as (
    select cast(user_id as string) as user_text, 0 as mark from user_keys where user_key = 0
    union all
    select user_text, number_of(item_text) from exclusions where $has_exclusions
    union all
    select cast(target as string), mark
    from range_terms(asking_users => listed_users) as terms
    join term_marks on term_marks.rule = terms.rule and term_marks.term = terms.term
    where $ranges > 0
)

select user_id, cast(sum(mark) % 1000000000000000 as bigint) as mark
from marks
join listed_users on cast(listed_users.user_id as string) = marks.user_text
group by user_id
