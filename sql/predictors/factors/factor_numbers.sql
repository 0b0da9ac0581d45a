-- One row per factor, from 1.
select numbers_to($factors) as factor
