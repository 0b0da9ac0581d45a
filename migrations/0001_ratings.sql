-- The versions that have been applied. Its presence marks the schema as sqlrec's.
create table if not exists sqlrec_migrations (version int, applied_at timestamp);

-- Where the ratings come from and their stated scale, as one JSON value.
create table if not exists sqlrec_source (description string);

-- No key: a plain INSERT may rate a pair again, and current_ratings takes the latest.
create table if not exists ratings (
    user_id string,
    item_id string,
    rating double,
    rated_at timestamp default utc_now()
);

create table if not exists items (item_id string, title string);
