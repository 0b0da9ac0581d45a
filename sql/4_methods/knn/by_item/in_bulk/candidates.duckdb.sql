-- `candidates` for a block of wanted pairs. One integer names two items, so their similarity is one lookup.
select wanted.asker, wanted.item_key, near.similarity, near.merit, lenders.x
from lenders
join wanted on wanted.asker = lenders.asker
join near on near.pair = cast(wanted.item_key as bigint) * :fitted_subjects + lenders.item_key
