-- Whether a status says that its line was not taken. A refund that has a line of its own is a return, and stays.
create macro calls_off(status, kind, quantity) as coalesce(
    matches(lower(status), '^ *(wc|order|payment|fully)?[ _-]?(cancell?ed|refunded|returned|void|voided|failed|declined)($|[ _(:-])')
        and not matches(lower(status), 'part')
        and coalesce(quantity, 1) >= 0
        and not (matches(lower(status), 'refunded|returned') and matches(lower(coalesce(kind, '')), 'refund|return')),
    false
);

create macro is_called_off(status, payment_status, cancelled_at, kind, quantity) as (
    calls_off(status, kind, quantity)
    or calls_off(payment_status, kind, quantity)
    or (coalesce(matches(cancelled_at, '[1-9]'), false) and coalesce(quantity, 1) >= 0)
);
