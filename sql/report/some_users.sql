-- One row for each of 300 users. A version is a hash, so its low digits are a fair draw.
select user_id from user_versions order by version % 65536, user_id limit 300
