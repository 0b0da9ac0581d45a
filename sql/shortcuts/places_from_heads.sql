-- `list_places`, from the linked items and each target's `list_heads` alone.
select * from list_places(target_pairs => list_heads)
