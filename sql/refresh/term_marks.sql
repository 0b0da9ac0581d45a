-- One row per --only table and term in it, such as a store: a number that any change to its items moves.
-- input: range_rows
select rule, term, sum(number_of(concat(rule, '=', item_text))) as mark
from range_rows
group by rule, term
