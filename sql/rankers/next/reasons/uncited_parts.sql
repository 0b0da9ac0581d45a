-- One row per pair and part that owes nothing to one item of the target's. The calibration's is what takes the result to the
-- logarithm of the score, so that all the parts add up to that.
-- input: target_pairs?
with scored as (
    select scores.*
    from next_scores(offers_repeats => true) as scores
    join target_pairs on target_pairs.target = scores.target and target_pairs.item_key = scores.item_key
),

parts as (
    select
        target,
        item_key,
        named.signal,
        case
            when is_visitor then case named.signal
                when 'trending' then visitor_part(trending_share)
                when 'rising' then visitor_part(rising_share)
                when 'segment' then as_a_visitor - visitor_standing()
                when 'calibration' then ln(score) - as_a_visitor + fitted(visitor, intercept)
            end
            else case named.signal
                when 'popular' then part(popular)
                when 'trending' then part(trending)
                when 'rising' then part(rising)
                when 'newcomers' then part(adopted) + part(newcomers)
                when 'sort' then by_sorts
                when 'segment' then by_segments
                when 'trees' then by_trees
                when 'calibration' then ln(score) - total - by_trees
            end
        end as contribution
    from scored
    join item_signals using (item_key)
    cross join (
        values ('popular'), ('trending'), ('rising'), ('newcomers'), ('sort'), ('segment'), ('trees'), ('calibration')
    ) as named (signal)
)

select target, item_key, signal, contribution
from parts
where abs(contribution) > 1e-12 or signal = 'calibration'
