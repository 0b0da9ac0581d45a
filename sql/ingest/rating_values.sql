-- One row per distinct rating text: its number, or NULL, and whether it means "not rated".
-- input: missing_values
with spelled as (
    select
        rating_text,
        replace(replace(rating_text, '−', '-'), ',', if($decimal = 'point', '', '.')) as digits,
        -- 1,234 is in doubt unless another value shows what commas mean in this file.
        rating_text similar to '[-+]?[1-9]\d{0,2},\d{3}' as may_be_thousands
    from (select distinct rating_text from trimmed)
),

numbers as (
    select
        rating_text,
        case
            when $decimal = 'point' and rating_text similar to '.*,(\d{0,2}|\d{4,})(\D.*)?' then null
            when digits similar to '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?' then try_cast(digits as double)
        end as rating,
        $decimal = '' and may_be_thousands
            and not bool_or(contains(rating_text, ',') and not may_be_thousands) over () as in_doubt
    from spelled
)

select
    rating_text,
    if($implicit, 1, rating) as rating,
    in_doubt and not $implicit as in_doubt,
    exists (
        select 1 from missing_values
        where missing_values.text = rating_text or try_cast(missing_values.text as double) = numbers.rating
    ) as is_missing
from numbers
