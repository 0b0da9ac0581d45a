-- One row per subject, as its latest `factor_update` left it, or else from `starting_factors`.
-- input: user_state, item_state
select * from user_state where $side = 'user'
union all
select * from item_state where $side = 'item'
