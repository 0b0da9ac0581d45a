-- One row per item and signal of its own, which is the same for every user. The ranker `trending` is `rising` alone.
-- stored as: item_signals
-- indexed by: item_key
select item_key, 'popular' as signal, cast(n as double) as x from catalogue
union all
select item_key, 'trending', lately from catalogue
union all
select item_key, 'rising', just_now from catalogue
