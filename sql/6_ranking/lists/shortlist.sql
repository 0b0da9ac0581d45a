-- One row per user and item among their :shortlist strongest affinities. No score exceeds its
-- affinity, so an item that is left out cannot score above the weakest that is kept.
with placed as (
    select
        affinities.asker,
        affinities.item_key,
        affinities.affinity,
        row_number() over (partition by affinities.asker order by affinities.affinity desc) as place
    from affinities
    join offered on offered.item_key = affinities.item_key
    left join own_ratings on own_ratings.asker = affinities.asker and own_ratings.item_key = affinities.item_key
    where affinities.affinity > 0 and (:include_rated or own_ratings.asker is null)
)

select asker, item_key, affinity
from placed
where place <= :shortlist
