-- One target: the user whom a call names.
select 0 as target, sqlrec_user_id as user_id
