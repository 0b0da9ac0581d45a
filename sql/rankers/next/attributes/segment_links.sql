-- One row per segment and each of the 50 items that it favours most. A segment is the users with one value of one
-- attribute, such as a store. `favour` is the logarithm of how many times more of them took the item than would have at
-- everybody's rate, shrunk by 3 users.
-- stored as: segment_links
-- indexed by: content
with named as (
    select user_id, cells, names_in(cells) as name from users
),

in_segments as (
    select distinct user_id, name, cell(cells, name) as content, $attribute_number as attribute from named
),

taken as (
    select distinct user_id, item_id from taken_interactions where user_id is not null
),

counted as (
    select attribute, name, content, item_id, cast(count(*) as double) as users
    from in_segments
    join taken on taken.user_id = in_segments.user_id
    where attribute is not null and content <> ''
    group by attribute, name, content, item_id
),

compared as (
    select
        attribute, name, content, item_id, users,
        sum(users) over (partition by attribute, item_id) * sum(users) over (partition by attribute, content)
            / sum(users) over (partition by attribute) as expected
    from counted
),

placed as (
    select
        attribute, name, content, item_key, ln((users + 3) / (expected + 3)) as favour,
        row_number() over (
            partition by attribute, content order by weight_key(users * ln((users + 3) / (expected + 3)), item_key) desc
        ) as place
    from compared
    join catalogue on catalogue.item_id = compared.item_id
    where users > expected + 1e-6
)

select attribute, name, content, item_key, favour
from placed
where place <= 50
