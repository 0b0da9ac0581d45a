-- One row: a numeric type for an item column, where that loses nothing such as a leading zero.
select
    case
        when bool_and(text similar to '-?(0|[1-9]\d{0,14})(\.\d+)?') then if(bool_and(text similar to '-?\d+'), 'bigint', 'double')
        else 'varchar'
    end as kind
from texts
