-- With no $log, `dbt build` stops here, and the last lists stay.
select 'There are no $log to fit.' as fault
where not exists (select 1 from {{ ref('sqlrec', '$log') }})
