-- The first number or time that cannot be kept, if any. A rating may not be blank.
-- input: number_texts, cells
with of_numbers as (
    select
        role,
        text,
        case
            when in_doubt then 'doubt'
            when number is null and text = '' then if(role = 'rating', 'empty', null)
            when number is null and role in ('amount', 'price') and lower(text) in ('-', $words_for_nothing) then null
            when number is null or not isfinite(number) then 'no number'
            when number not between $low and $high or abs(number) >= 1e15 then 'off scale'
        end as fault
    from number_values
),

of_times as (
    select
        time_text,
        case
            when coalesce(day_first, month_first) is null then if(time_text in ('NA', 'NaT', 'NULL'), null, 'no time')
            when year(coalesce(day_first, month_first)) < 1000 and time_text not like '0001-%' then 'short year'
        end as fault
    from time_values
)

select line, role, text, fault
from number_texts
join (select * from of_numbers where fault is not null) as faults using (role, text)
union all
select line, 'time' as role, time_text as text, fault
from cells
join (select * from of_times where fault is not null) as faults on faults.time_text = cells."time"
order by line, role
limit 1
