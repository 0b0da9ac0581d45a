-- One row per distinct time text: the time in UTC, read day first and month first. Most forms agree.
-- input: cells
with parts as (
    select
        time_text,
        case when time_text similar to '-?\d+(\.\d+)?([eE]\+?\d+)?' then try_cast(time_text as double) end as number,
        prefix(time_text, '19') or prefix(time_text, '20') as may_be_packed,  -- It spares epochs the patterns.
        -- 2024013112, or with minutes, seconds and milliseconds, perhaps after a T.
        case when may_be_packed and time_text similar to '(19|20)\d{6}[T_ ]?(\d{2}|\d{4}|\d{6}|\d{9})(\.0+)?Z?' then try_strptime(
            rpad(regexp_replace(time_text, '[T_ Z]|\.0+', '', 'g'), 17, '0'), '%Y%m%d%H%M%S%g'
        ) end as packed
    from (select distinct "time" as time_text from cells where "time" <> '')
),

ranged as (
    select
        time_text,
        number,
        may_be_packed,
        packed,
        min(number) over () as least_number,
        max(number) over () as most_number,
        count(packed) over () > count_if(number is not null and packed is null) over () as mostly_packed
    from parts
),

plain as (
    select
        time_text,
        case
            when $has_time_format then try_strptime(time_text, $time_format)::timestamptz::timestamp
            when (mostly_packed and number is not null)
                or (may_be_packed and time_text similar to '(19|20)\d{6}(\d{6}|[T_ ]\d+Z?)') then packed
            -- Days since 1900, as spreadsheets count, from 1954 to 2119.
            when number is not null and least_number >= 20000 and most_number < 80000
                then make_timestamp(round((number - 25569) * 86400)::bigint * 1000000)
            when number is not null and least_number >= 19000101 and most_number <= 21001231
                then try_strptime(time_text, '%Y%m%d')
            when abs(number) < 1e11 then make_timestamp((number * 1e6)::bigint)
            when abs(number) < 1e14 then make_timestamp((number * 1e3)::bigint)
            when abs(number) < 1e17 then make_timestamp(number::bigint)
            when abs(number) < 1e20 then make_timestamp((number / 1e3)::bigint)
            when time_text similar to '\d{4}[-/].*' then try_cast(
                regexp_replace(time_text, '(:\d\d(?:\.\d+)?) +(?:UTC|GMT)?([-+]\d\d:?(?:\d\d)?)(?: [A-Z]+)?$', '\1\2')
                as timestamptz
            )::timestamp
        end as moment
    from ranged
),

written as (
    select
        time_text,
        regexp_extract(time_text, '^(.*?)(?:,?[ T]+(\d{1,2}:\d\d.*))?$', 1) as day_text,
        regexp_extract(time_text, '^(.*?)(?:,?[ T]+(\d{1,2}:\d\d.*))?$', 2) as clock_text
    from plain
    where moment is null and not $has_time_format
),

dated as (
    select
        time_text,
        try_strptime(case when day_text not similar to '\d\d?[-/]\d+[-/]\d+' then day_text end, [
            '%d.%m.%y', '%d.%m.%Y', '%d %b %y', '%d %b %Y', '%d %B %Y', '%d-%b-%y', '%d-%b-%Y', '%b %d, %Y',
            '%B %d, %Y', '%Y-%m-%d', '%Y/%m/%d'
        ])::date as sure_day,
        try_strptime(replace(day_text, '-', '/'), ['%d/%m/%y', '%d/%m/%Y'])::date as day_first,
        try_strptime(replace(day_text, '-', '/'), ['%m/%d/%y', '%m/%d/%Y'])::date as month_first,
        try_strptime(
            coalesce(nullif(clock_text, ''), '0:00'), ['%H:%M', '%H:%M:%S', '%H:%M:%S.%f', '%I:%M %p', '%I:%M:%S %p']
        )::time as clock
    from written
)

select time_text, moment as day_first, moment as month_first
from plain
where moment is not null
union all
select time_text, coalesce(sure_day, day_first) + clock, coalesce(sure_day, month_first) + clock
from dated
