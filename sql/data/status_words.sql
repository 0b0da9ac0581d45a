-- Whether a line's status says that it was not taken. A refund that has a line of its own is a return, and stays.
create macro is_called_off(status, kind, quantity) as coalesce(
    matches(lower(status), '^ *(wc|order|payment|fully)?[ _-]?(cancell?ed|refunded|returned|void|voided|failed|declined)($|[ _(:-])')
        and not matches(lower(status), 'part')
        and coalesce(quantity, 1) >= 0
        and not (matches(lower(status), 'refunded|returned') and matches(lower(coalesce(kind, '')), 'refund|return')),
    false
);
