-- One row per item and signal of its own: its part of the item's score, or under `next` of the log-score.
select item_key, 'popular' as signal, popular_part(n) as contribution from catalogue where $ranker = 'next'
union all
select item_key, 'trending', trending_part(lately) from catalogue where $ranker = 'next'
union all
select item_key, 'rising', rising_part(just_now) from catalogue where $ranker = 'next'
union all
select item_key, $ranker as signal, prior as contribution from item_priors where $ranker <> 'next'
