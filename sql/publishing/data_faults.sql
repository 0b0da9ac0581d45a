-- At most one row: what has plainly gone wrong with the data since it had the `expected_sizes`, in words.
-- Its end has moved back if under half as many rows are recent now, with three days to spare. So removing a stray row
-- or the last day is only a correction, and a stray row does not make an old export pass for a new one.
-- input: expected_sizes
with found as (
    select
        count(*) as interactions,
        count(distinct user_id) as users,
        count(case when occurred_at >= recent_since - interval '3' day then 1 end) as recent_rows,
        max(case when occurred_at < recent_since then occurred_at end) as latest_event
    from interactions
    cross join (select recent_since from expected_sizes) as expected
),

judged as (
    select concat_ws(
        ' ',
        case when 2 * found.interactions < was.interactions then
            concat('It had ', was.interactions, ' rows, and now has ', found.interactions, '.')
        end,
        case when 2 * found.users < was.users then
            concat('It had ', was.users, ' users, and now has ', found.users, '.')
        end,
        case when 2 * found.recent_rows < was.recent_rows and found.interactions > 0 then concat(
            'It ended on ', cast(was.latest_event as date), ', and now ',
            coalesce('it ends on ' || cast(cast(found.latest_event as date) as string), 'its rows have no time'), '.'
        ) end
    ) as fault
    from found
    cross join expected_sizes as was
    where was.interactions > few_rows()
)

select fault from judged where fault <> ''
