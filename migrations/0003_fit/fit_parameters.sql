-- `step` is now `gap`. A `blend` that recorded no factors has none, whatever its size.
select case name when 'step' then 'gap' else name end as name, value from fit.fit_parameters
union all
select 'factors', 0
from fit.fit_record
where method = 'blend' and not exists (select 1 from fit.fit_parameters where name = 'factors')
union all
select 'catalogue_items', count(*) from fit.new_catalogue
