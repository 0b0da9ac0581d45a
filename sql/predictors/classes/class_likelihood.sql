-- One row: the log of the ratings' likelihood times the prior, for each rating. No pass of EM lowers it.
-- input: mixtures, prior_of_chances
select (
    (select sum(log_likelihood) from level_counts)
    + (select sum(sum_k(ln(share_k))) / $width from mixtures)
    + (select log_prior from prior_of_chances)
) / $ratings as log_posterior
