-- One row per place in a list: from the shortlist, or for the `unsettled_users` from all the items.
-- input: first_places, second_places
select * from first_places
where not exists (select 1 from unsettled_users where unsettled_users.user_id = first_places.user_id)
union all
select * from second_places
