-- One row: the `totals` of the real ratings, even under a model that reads only who took what.
select * from totals(predictor => 'any')
