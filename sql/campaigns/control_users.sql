-- One row per user of the control, as a request for their lists.
select cast(0 as bigint) as position, user_text as user_id from arms where arm = 'control'
