-- The rows of `ratings`, `events` or `users` that are of the user whom a call names.
-- input: logged
select * from logged where user_id = sqlrec_user_id
