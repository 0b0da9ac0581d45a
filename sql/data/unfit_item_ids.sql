-- One row: how many loaded items' ids would be lost, or merged with another, as ids of this $kind.
with written as (
    select lower(cast(item_id as string)) as id
    from items
)

select
    count(*) - count(distinct case
        when $kind = 'uuid' and length(id) = 36 and translate(id, '0123456789abcdef', '') = '----' then id
        when length(id) between 1 and $digits and translate(id, '0123456789', '') = ''
            then cast(cast(id as bigint) as string)
    end) as unfit
from written
