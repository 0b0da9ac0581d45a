"""The trees, from their rows of `parameters` to the CASE expressions of `$trees`."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping

from sqlrec.engines.dialects import Dialect

_NODE = re.compile(r"tree_(\d+)_(\d+)_(\w+)")


def summed_trees(parameters: Mapping[str, float]) -> Callable[[Dialect], str]:
    trees = defaultdict[int, dict[int, tuple[str, float]]](dict)
    for name, value in parameters.items():
        if node := _NODE.fullmatch(name):
            trees[int(node[1])][int(node[2])] = node[3], value

    def written(sql: Dialect) -> str:
        def case(tree: int, place: int) -> str:
            signal, value = trees[tree][place]
            if signal == "leaf":
                return sql.literal(value)
            smaller, other = case(tree, 2 * place), case(tree, 2 * place + 1)
            return f"case when {signal} < {sql.literal(value)} then {smaller} else {other} end"

        return (
            "\n            + ".join(case(tree, 1) for tree in sorted(trees))
            or f"cast(null as {sql.type('double')})"
        )

    return written
