-- One row per target and --only table that has a column of users. The `term` is what a row must hold to be theirs, such as
-- their store. Targets whose terms are all the same share a `range_key`. A visitor is in no store, so for them only a table
-- that names users is asked.
-- input: asking_users, described_users, histories
with askers as (
    select
        asking_users.target,
        cast(asking_users.user_id as string) as user_text,
        described_users.cells,
        described_users.user_id is null and known.user_id is null as is_visitor
    from asking_users
    left join described_users on cast(described_users.user_id as string) = cast(asking_users.user_id as string)
    left join (select distinct user_id from histories) as known on cast(known.user_id as string) = cast(asking_users.user_id as string)
)

select
    target,
    rule,
    min($term_of_rule) as term,
    min(concat(case when is_visitor then 'visitor' else 'user' end, $all_terms)) as range_key,
    is_visitor and not $rule_names_users as is_waived
from askers
cross join (select numbers_to($ranges) as rule) as rules
group by target, rule, is_visitor
