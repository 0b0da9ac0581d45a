-- Commands that only ask can do without this one.

-- Whom `forget` removed, by a hash of their id, and up to what time.
create table if not exists sqlrec_forgotten (user_hash string, forgotten_at timestamp);
