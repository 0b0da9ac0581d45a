-- What pairs were rated before their stored rating, so that a cut in time sees each pair as it was then.
create table if not exists sqlrec_superseded (user_id string, item_id string, rating double, rated_at timestamp);

-- No key: repeats are kept. A schema that has a table of this name already goes without.
create table if not exists events (
    user_id string,
    item_id string,
    occurred_at timestamp default utc_now(),
    kind string,
    quantity double,
    basket_id string
);
