-- `alike_links`, from the new items alone.
select *
from alike_links(via_items => new_twins)
where via_item_key in (select item_key from new_items)
