-- One row if some order has a field on some of its lines only. Finding that none has is far quicker than filling them.
-- input: cells
select basket
from cells
group by basket
having if(
    basket is null,
    count(coalesce("user", "time")) < count(*),
    count("time") % count(*) + count("user") % count(*) + count(status) % count(*) + count(payment_status) % count(*) > 0
)
limit 1
