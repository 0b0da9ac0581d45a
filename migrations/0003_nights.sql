-- Whom `forget` removed, by a hash of their id, and up to what time.
create table if not exists sqlrec_forgotten (user_hash string, forgotten_at timestamp);

-- A schema that has a table of this name already goes without.
create table if not exists users (user_id string);

-- One row each time that a fit is published, or the model dropped. Rows are only ever added.
create table if not exists sqlrec_fit_log (
    entry bigint,
    fit_id bigint,
    method string,
    settings string,
    fitted_at timestamp,
    interactions bigint,
    users bigint,
    items bigint,
    latest_event timestamp,
    recent_rows bigint,
    recent_since timestamp,
    quality double,
    earlier_kept int
);

-- Each row repeats its campaign's design, so that one write records both, and all that was sent with it.
create table if not exists sqlrec_exposures (
    campaign string,
    user_id string,
    arm string,
    rank bigint,
    item_id string,
    score double,
    fit_id bigint,
    shown_at timestamp,
    holdout double,
    against string,
    title string,
    prediction double,
    basis string,
    reason string,
    via_item_id string
);
