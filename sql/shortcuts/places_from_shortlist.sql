-- `list_places`, from each target's `shortlist` alone. It is right for all but the `unsettled_users`.
select * from list_places(target_pairs => shortlist, pair_affinities => shortlist)
