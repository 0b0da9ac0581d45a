-- One row per item: what is said of it to a target who returned some, or rated it low.
-- supplies: uncited_reasons when $ranker = 'again'
select item_key, 'One of your past choices' as reason
from catalogue
