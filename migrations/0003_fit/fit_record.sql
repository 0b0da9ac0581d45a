-- The record now says which format the fit's tables are in.
select *, 3 as fit_format from fit.fit_record
