-- One item's first $n neighbours, with titles.
select near.item_id, near.other_id, near.rank, near.similarity, near.overlap, titles.title
from item_neighbours as near
left join titles on titles.item_text = cast(near.other_id as string)
where near.rank <= $n
order by near.rank
