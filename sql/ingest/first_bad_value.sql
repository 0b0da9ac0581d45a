-- The first rating or time that cannot be kept, if any.
with checked as (
    select
        line,
        rating_text,
        time_text,
        case
            when rating is null and rating_text = '' and not $may_be_blank then 'empty'
            when (rating is null and rating_text <> '') or not isfinite(rating) then 'no number'
            when in_doubt then 'comma'
            when rating not between $low and $high or abs(rating) >= 1e15 then 'off scale'
            when time_text not in ('NA', 'NaT', 'NULL') and coalesce(day_first, month_first) is null then 'no time'
            when year(coalesce(day_first, month_first)) < 1000 and time_text not like '0001-%' then 'short year'
        end as fault
    from parsed
)

select line, rating_text, time_text, fault
from checked
where fault is not null
order by line
limit 1
