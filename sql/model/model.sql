-- One row: which fit this is, and what the ratings looked like when it began.
-- stored as: fit_record
select
    cast($fit_id as bigint) as fit_id,
    cast($method as string) as method,
    cast($settings as string) as settings,
    utc_now() as fitted_at,
    cast(null as timestamp) as refreshed_at,
    cast($version as string) as sqlrec_version,
    rating_rows,
    rating_sum,
    fit_format() as fit_format
from fingerprint
