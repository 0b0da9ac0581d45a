-- `list_places`, from each target's reserve alone. It is right for all but the `exhausted_reserves`.
select * from list_places(item_scores => reserved_scores)
