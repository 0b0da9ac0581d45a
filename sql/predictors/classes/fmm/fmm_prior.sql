-- One row: the log of the priors on the items' shares and on the blocks' chances.
-- input: item_mixtures, block_chances
-- supplies: prior_of_chances when $predictor = 'fmm'
select
    (select sum(ln(share)) / $item_classes from item_mixtures)
    + (select 0.01 * sum(sum_k(ln(chance_k))) from block_chances) as log_prior
