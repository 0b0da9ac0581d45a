-- The sum of the trees, for one target's shortlist.
create macro walked_trees() as ($trees);
