-- One row per two variables: the sum of their products, an entry of the normal equations.
select one.name, another.name as other_name, sum(one.value * another.value) as total, count(*) as n
from design as one
join design as another on another.asker = one.asker and another.item_key = one.item_key
group by one.name, another.name
