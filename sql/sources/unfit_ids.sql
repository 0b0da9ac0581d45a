-- One row: how many ids of loaded items or users would be lost, or merged with another, as ids of this $kind.
-- input: ids
with written as (
    select lower(cast(id as string)) as id
    from ids
)

select
    count(*) - count(distinct case
        when $kind = 'uuid' and length(id) = 36 and translate(id, '0123456789abcdef', '') = '----' then id
        when length(id) between 1 and $digits and translate(id, '0123456789', '') = ''
            then cast(cast(id as bigint) as string)
    end) as unfit
from written
