-- `fit_record`, as of a refresh that begins now.
select
    fit_record.fit_id,
    fit_record.method,
    fit_record.settings,
    fit_record.fitted_at,
    utc_now() as refreshed_at,
    fit_record.sqlrec_version,
    fingerprint.rating_rows,
    fingerprint.rating_sum
from fit_record
cross join fingerprint
