-- One row per held-out rating and variable of the regression that foretells the size of the error.
select
    truths.asker,
    truths.item_key,
    variables.name,
    case variables.name
        when 'base' then doubts.base
        when 'user_scatter' then doubts.user_scatter
        when 'item_scatter' then doubts.item_scatter
        when 'disagreement' then doubts.disagreement
        when 'thin_evidence' then doubts.thin_evidence
        when 'light_user' then doubts.light_user
        when 'target' then abs(truths.rating - doubts.prediction)
    end as value
from truths
join doubts on doubts.asker = truths.asker and doubts.item_key = truths.item_key
cross join (
    values ('base'), ('user_scatter'), ('item_scatter'), ('disagreement'), ('thin_evidence'), ('light_user'),
        ('target')
) as variables (name)
