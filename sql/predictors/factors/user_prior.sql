-- One row: the users' last prior, under which `refresh` fits a newcomer.
-- supplies: prior_of_factors when $folding_in
-- stored as: user_prior
select * from factor_prior(side => 'user')
