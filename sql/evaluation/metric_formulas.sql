-- What the metrics share.

-- What a hit at this rank is worth in a list of $n, for nDCG.
create macro gain(rank) as case when rank <= $n then 1 / ln(1 + cast(rank as double)) else 0 end;

create macro no_figure() as cast(null as double);
