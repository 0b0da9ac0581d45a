-- `ranked`, under several --at-most. There, a category is then a combination of all the columns, which only thins the ranking.
-- input: kept_places
-- supplies: ranks when $caps > 1
select
    ranked.target, item_key, item_id, score, prediction, basis,
    row_number() over (partition by ranked.target order by ranked.rank) as rank
from ranked
join kept_places(uncapped => ranked) as kept on kept.target = ranked.target and kept.place = ranked.rank
