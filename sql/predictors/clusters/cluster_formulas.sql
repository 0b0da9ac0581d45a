-- A cosine that is 0, on every engine, where either side is 0 but for rounding.
create macro steady_cosine(xy, xx, yy) as (xy / sqrt((xx + 1e-6 * $unit * $unit) * (yy + 1e-6 * $unit * $unit)));

-- What a rating weighs in SCBPCC, and what a gap weighs that was filled from the user's cluster.
create macro real_weight() as cast(0.65 as double);
create macro filled_weight() as cast(0.35 as double);
