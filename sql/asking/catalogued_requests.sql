-- One row per item that a command names, with its id in the model's type.
-- input: requests
select position, catalogue.item_id
from requests
join catalogue on cast(catalogue.item_id as string) = cast(requests.item_id as string)
