-- One row per item that `rerank` is given, and that the model knows.
-- input: requests
select distinct 0 as target, item_key
from requests
join catalogue on catalogue.item_id = requests.item_id
