-- One row per item: what is said of it where no rating of the target's was pooled.
-- supplies: uncited_reasons when $ranker = 'prediction'
select item_key, 'highly rated by others' as reason
from catalogue
