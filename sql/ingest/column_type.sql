-- One row: the narrowest type of an item column that loses nothing, such as a leading zero. NULL if it is empty.
-- input: texts
with forms as (
    select
        count(text) as filled,
        count_if(text similar to '\W{0,4}[1-9][\d\s\xa0.,]*\W{0,4}') as numeric,
        min(text) filter (where text not similar to '-?\d+([.,]\d+)?') as odd_one,
        bool_and(lower(text) in ('true', 'false')) as booleans,
        bool_and(text similar to '-?(0|[1-9]\d{0,14})') as integers,
        bool_and(text similar to '-?(0|[1-9]\d{0,14})(\.\d+([eE][-+]\d\d?)?)?') as points,
        bool_and(text similar to '-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(\.\d{3}){1,4})(,\d+)?') as commas,
        -- Semicolons are the separator where the comma is the decimal mark, and there 1.200 may be 1200.
        $has_semicolons and bool_or(contains(text, '.')) as may_group_by_points,
        bool_and(text similar to '-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){1,4})(\.\d+)?') as grouped
    from texts
)

select
    case
        when filled = 0 then null
        when booleans then 'boolean'
        when integers then 'bigint'
        when points and commas and may_group_by_points then 'varchar'
        when points or commas <> grouped then 'double'
        else 'varchar'
    end as kind,
    case when 2 * numeric > filled then odd_one end as not_a_number,
    not points and commas as decimal_comma,
    commas and grouped and (not points or may_group_by_points) as in_doubt  -- As 1,234 is.
from forms
