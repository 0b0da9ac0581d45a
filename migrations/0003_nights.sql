-- Whom `forget` removed, by a hash of their id, and up to what time.
create table if not exists sqlrec_forgotten (user_hash string, forgotten_at timestamp);

-- A schema that has a table of this name already goes without.
create table if not exists users (user_id string);
