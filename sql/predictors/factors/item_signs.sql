-- One row per item: its last y, from which `refresh` takes a newcomer's prior.
-- input: weights_for_users
-- stored as: item_signs
select * from weights_for_users
