-- One row per link, between users or between items: its squared distance.
-- input: stored_links
select
    subject,
    other,
    case $projection
        when 'cosine' then greatest(2 - 2 * similarity, 0)
        else (1 / similarity - 1) * (1 / similarity - 1)
    end as d2
from stored_links as links
