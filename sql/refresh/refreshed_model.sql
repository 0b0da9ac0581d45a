-- `model`, as of a refresh that begins now.
select
    model.fit_id,
    model.method,
    model.settings,
    model.fitted_at,
    utc_now() as refreshed_at,
    model.sqlrec_version,
    fingerprint.rating_rows,
    fingerprint.rating_sum,
    model.fit_format
from model
cross join fingerprint
