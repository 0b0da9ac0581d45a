-- DuckDB plans each call anew, and would take longer over the trees' CASEs than over all the rest. So here the trees are
-- lists, with seven tests and eight leaves each. A test that fails rules out the leaves on its left, which are bits, and
-- the first leaf that is left is the tree's (Lucchese and others, QuickScorer, SIGIR 2015).
create macro walked_trees() as list_transform(
    [list_transform(list_select([$tree_signals], $tested), lambda x, j: case when x < $cuts[j] then 255 else $spared[j] end)],
    lambda tests: list_sum(list_transform(
        range($tree_count), lambda t: $leaves[8 * t + $first_bit[list_bit_and(tests[7 * t + 1 : 7 * t + 7])]]
    ))
)[1];
