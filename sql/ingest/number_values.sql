-- One row per role and distinct text: its number, or NULL. A number may be written 1,234.5 or 1.234,5, and is negative
-- in brackets. So 1,200 and 1.200 may each mean two things, and other values must show which mark is the decimal one:
-- those of the same column, or else, in separated text, those of the other columns.
-- input: number_texts, missing_values
with bare as (
    select
        role,
        text,
        trim(regexp_replace(
            replace(text, '−', '-'),
            if(role in ('amount', 'price'), '[A-Z]{0,2}\p{Sc}|[A-Z]{3}|(?i:kr|fr|rs|ft|lei|zł|kč|руб|лв)\.?|[円元]', '^$'),
            ''
        ), e' \xc2\xa0') as signed
    from (select distinct role, text from number_texts) as texts
),

unsigned as (
    select
        role,
        text,
        signed similar to '\(.*\)|-.*|.*-' as is_negative,
        regexp_replace(
            trim(regexp_replace(signed, '^\((.*)\)$|^[-+](.*)$|^(.*)-$', '\1\2\3')), '[\pZ''’](\d{3})\b', '\1', 'g'
        ) as digits
    from bare
),

shaped as (
    select
        *,
        digits similar to '(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*([eE][-+]?\d+)?)?' as suits_comma,
        digits similar to '(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?' as suits_point,
        digits similar to '[1-9]\d{0,2}[.,]\d{3}' as is_ambiguous
    from unsigned
),

witnessed as (
    select
        *,
        bool_or(suits_comma and not suits_point) over own as own_comma,
        bool_or(suits_point and not suits_comma) over own as own_point,
        $is_text and bool_or(suits_comma and not suits_point) over () as any_comma,
        $is_text and bool_or(suits_point and not suits_comma) over () as any_point
    from shaped
    window own as (partition by role)
),

marked as (
    select
        *,
        case
            when not is_ambiguous then case when suits_point then 'point' when suits_comma and $decimal <> 'point' then 'comma' end
            -- A true number in a workbook or a table is spelled with a point, and with no zero at its end.
            when not ($is_text or own_comma) and digits similar to '\d+\.\d\d[1-9]' then 'point'
            when $decimal <> '' then $decimal
            -- Ratings are seldom in the thousands.
            when role = 'rating' then case when contains(digits, ',') = own_comma then if(own_comma, 'comma', 'point') end
            when own_comma <> own_point then if(own_comma, 'comma', 'point')
            when any_comma <> any_point then if(any_comma, 'comma', 'point')
            when contains(digits, '.') and not own_comma and not $points_may_group then 'point'
        end as mark
    from witnessed
),

numbers as (
    select
        role,
        text,
        mark,
        is_ambiguous and mark is null as in_doubt,
        if(is_negative, -1, 1) * try_cast(case mark
            when 'point' then replace(digits, ',', '')
            when 'comma' then replace(replace(digits, '.', ''), ',', '.')
        end as double) + 0 as number
    from marked
)

select
    role,
    text,
    if($implicit, 1, number) as number,
    mark,
    in_doubt and not $implicit as in_doubt,
    exists (
        select 1 from missing_values
        where missing_values.text = numbers.text or try_cast(missing_values.text as double) = numbers.number
    ) as is_missing
from numbers
