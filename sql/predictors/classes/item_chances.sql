-- One row per item and level: each class's last chance of giving it. `refresh` fits a newcomer to these.
-- input: chances
-- supplies: chances when $folding_in
-- stored as: item_chances
-- indexed by: item_key
select item_key, level, each_k(chance_k) from chances order by item_key
