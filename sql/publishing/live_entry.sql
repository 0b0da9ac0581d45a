-- The last entry of the log of fits, unless the model has been dropped since.
-- input: fit_log
select * from fit_log where entry = (select max(entry) from fit_log) and fit_id is not null
