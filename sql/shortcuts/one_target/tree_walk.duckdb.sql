-- DuckDB plans each call anew, and would take longer over the trees' CASEs than over all the rest. So here the trees are
-- lists, with seven tests and eight leaves each. A test that fails rules out the leaves on its left, which are bits, and
-- the first leaf that is left is the tree's (Lucchese and others, QuickScorer, SIGIR 2015).
create macro walked_trees() as list_transform(
    [list_transform(list_select([$tree_signals], $tested), lambda x, j: case when x < $cuts[j] then 255 else $spared[j] end)],
    lambda tests: list_sum(list_transform(range(0, 7 * $tree_count, 7), lambda t: $leaves[t + t // 7 + $first_bit[
        tests[t + 1] & tests[t + 2] & tests[t + 3] & tests[t + 4] & tests[t + 5] & tests[t + 6] & tests[t + 7]
    ]]))
)[1];
