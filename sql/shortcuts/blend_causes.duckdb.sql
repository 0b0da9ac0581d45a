-- The GROUP BY of `blend_candidates` has found these already.
-- faster form of: strongest_causes when $predictor = 'blend' and $in_view and $ranker in ('ease', 'cooccurrence')
select target, item_key, key_in(best) as via_item_key, $signal as signal from blend_candidates where best is not null
