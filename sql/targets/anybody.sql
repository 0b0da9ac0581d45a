-- One target, who is nobody in particular.
select 0 as target, cast(null as string) as user_id
