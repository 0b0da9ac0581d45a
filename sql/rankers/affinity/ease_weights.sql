-- One row per item and each of the 200 that it leads to most: EASE's closed form, which the driver solves
-- from `ease_items` and `ease_gram`. With P the inverse of (gram + $ease_reg I), the weight is -P_ij / P_jj.
-- input: solution
-- stored as: ease_weights
select via_item_key, item_key, weight
from solution
