-- One row per target, segment of theirs and item that it favours. It reads `users` as it is now.
select targets.target, item_key, attribute, favour
from (select user_id, cells, names_in(cells) as name from users) as member
join targets on targets.user_id = member.user_id
join segment_links on segment_links.name = member.name and segment_links.content = cell(member.cells, member.name)
