-- One row per held-out rating and variable of the regression that mixes the terms.
select
    truths.asker,
    truths.item_key,
    variables.name,
    case variables.name
        when 'taste' then terms.taste
        when 'audience' then terms.audience
        when 'ease' then terms.ease
        when 'peers' then terms.peers
        when 'target' then truths.x
    end as value
from truths
join terms on terms.asker = truths.asker and terms.item_key = truths.item_key
cross join (values ('taste'), ('audience'), ('ease'), ('peers'), ('target')) as variables (name)
