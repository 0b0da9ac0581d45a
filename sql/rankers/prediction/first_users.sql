-- One row for each of a few users, whose lists are looked at for ties.
select user_id from user_keys where user_key <= 20
