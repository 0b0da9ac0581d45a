-- One row: which model this is.
select fit_id, method, settings, fitted_at, refreshed_at, sqlrec_version
from fit_record
