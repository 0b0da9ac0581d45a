-- One row per test user: how a list did, on all their held-out items and on the new and the repeats apart; or else the
-- errors of their predictions. A user with no list scores 0.
-- input: wanted_items, listed
select
    user_id,
    sum(gain) / sum(best_gain) as ndcg,
    cast(count_if(gain > 0) as double) / count(*) as recall,
    cast(count_if(gain > 0) as double) / $n as hit_share,
    sum(gain) filter (where not is_repeat) / sum(best_of_its_kind) filter (where not is_repeat) as new_ndcg,
    sum(gain) filter (where is_repeat) / sum(best_of_its_kind) filter (where is_repeat) as repeat_ndcg,
    no_figure() as pairs,
    no_figure() as absolute_error,
    no_figure() as squared_error,
    no_figure() as from_neighbours,
    no_figure() as inside
from (
    select
        cast(wanted.user_id as string) as user_id,
        wanted.is_repeat,
        gain(listed.rank) as gain,
        gain(row_number() over (partition by wanted.user_id order by wanted.item_id)) as best_gain,
        gain(row_number() over (partition by wanted.user_id, wanted.is_repeat order by wanted.item_id)) as best_of_its_kind
    from wanted_items as wanted
    left join listed on cast(listed.user_id as string) = cast(wanted.user_id as string)
        and cast(listed.item_id as string) = cast(wanted.item_id as string)
) as found
where $measured = 'lists'
group by user_id
union all
select
    user_id,
    no_figure() as ndcg,
    no_figure() as recall,
    no_figure() as hit_share,
    no_figure() as new_ndcg,
    no_figure() as repeat_ndcg,
    cast(count(*) as double) as pairs,
    sum(abs(error)) as absolute_error,
    sum(error * error) as squared_error,
    cast(sum(from_neighbours) as double) as from_neighbours,
    cast(sum(inside) as double) as inside
from errors
where $measured = 'errors'
group by user_id
