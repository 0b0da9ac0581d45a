-- `taken_pairs`, as items are compared by them. A bot's pairs of items would outnumber everybody else's.
-- supplies: items_coordinates when $predictor = 'none'
select item_id, item_key, taken_pairs.user_key, rating, x, taste
from taken_pairs
join user_keys on user_keys.user_key = taken_pairs.user_key
where user_keys.n <= largest_basket()
