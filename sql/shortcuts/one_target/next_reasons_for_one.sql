-- `next_causes`, `strongest_causes` and `next_reasons` for one target. Each link is one row, which says its strongest kind.
-- input: target_pairs
-- faster form of: next_reasons when $for_one
with by_link as materialized (
    select item_key, via_item_key, verb, is_due, parts_by_link(), 0 as again
    from links_of_one
    join next_pairs_for_one using (item_key)
    where is_citable = 1 and (item_key in (select item_key from target_pairs)) is true
    union all
    select item_key, item_key, verb, is_due, 0, 0, 0, 0, 0, cited_habit()
    from habits
    where is_citable = 1 and item_key in (select item_key from target_pairs)
),

strongest_kinds as (
    select *, greatest(together, follows, near, walk, alike, again) as contribution from by_link
),

placed as (
    select
        item_key, via_item_key, verb, is_due,
        case contribution
            when walk then 'walk' when together then 'together' when near then 'near' when follows then 'follows'
            when alike then 'alike' else 'again'
        end as signal,
        row_number() over (partition by item_key order by weight_key(contribution, via_item_key) desc) as place
    from strongest_kinds
    where contribution > 0
),

witnessed as (
    select
        placed.*, via.item_id as via_item_id, coalesce(titles.title, cast(via.item_id as string)) as title,
        common.verb is not null as is_common, is_often_after, is_often_with
    from placed
    join catalogue as via on via.item_key = placed.via_item_key
    left join titles on titles.joined_id = joinable(via.item_id)
    left join common_links as common
        on common.via_item_key = placed.via_item_key and common.item_key = placed.item_key and common.verb = placed.verb
    where place = 1
)

select item_key, via_item_id, words_of_the_signal() as reason
from witnessed
