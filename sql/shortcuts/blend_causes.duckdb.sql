-- The GROUP BY of `blend_candidates` has found these already.
-- faster form of: packed_causes when $predictor = 'blend' and $in_view and $ranker in ('ease', 'cooccurrence')
select target, item_key, best from blend_candidates where best is not null
