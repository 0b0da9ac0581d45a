-- One row per user whose list might change if the items outside their shortlist were scored too.
with ceilings as (
    select asker, 2e-9 + case when count(*) = :shortlist then min(affinity) else 0 end as score
    from shortlist
    group by asker
)

select askers.user_id
from askers
left join ceilings on ceilings.asker = askers.asker
left join top_ranked on top_ranked.user_id = askers.user_id and top_ranked.rank = :n
where top_ranked.score is null or top_ranked.score <= ceilings.score
