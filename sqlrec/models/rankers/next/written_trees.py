"""The trees, from their rows of `parameters` to the constants that SQL reads."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from sqlrec.engines.dialects import Dialect
from sqlrec.execution.steps import Constants

_NODE = re.compile(r"tree_(\d+)_(\d+)_(\w+)")
_LEAVES = 8
_ALL_LEAVES = 2**_LEAVES - 1
# By place, a signal and its cut, or `leaf` and its value. Place p has the branches 2p and 2p + 1.
Tree = Mapping[int, tuple[str, float]]


def tree_constants(parameters: Mapping[str, float]) -> Constants:
    nodes = defaultdict[int, dict[int, tuple[str, float]]](dict)
    for name, value in parameters.items():
        if node := _NODE.fullmatch(name):
            nodes[int(node[1])][int(node[2])] = node[3], value
    trees: list[Tree] = [nodes[number] for number in sorted(nodes)]
    return {"trees": _as_cases(trees), **_as_lists(trees)}


def _as_cases(trees: list[Tree]) -> Callable[[Dialect], str]:
    def written(sql: Dialect) -> str:
        def case(tree: Tree, place: int) -> str:
            signal, value = tree[place]
            if signal == "leaf":
                return sql.literal(value)
            smaller, other = case(tree, 2 * place), case(tree, 2 * place + 1)
            return f"case when {signal} < {sql.literal(value)} then {smaller} else {other} end"

        return (
            "\n            + ".join(case(tree, 1) for tree in trees) or f"cast(null as {sql.type('double')})"
        )

    return written


def _as_lists(trees: list[Tree]) -> Constants:
    """For `tree_walk.duckdb.sql`. A smaller tree is filled up with tests that rule nothing out."""
    tests, leaves = list[tuple[str, float, int]](), list[float]()
    for number, tree in enumerate(trees, 1):
        ordered = _leaves_under(tree, 1)
        leaves += [tree[place][1] for place in ordered] + [0.0] * (_LEAVES - len(ordered))
        for place, (signal, cut) in tree.items():
            if signal != "leaf":
                ruled_out = sum(2 ** ordered.index(leaf) for leaf in _leaves_under(tree, 2 * place))
                tests.append((signal, cut, _ALL_LEAVES - ruled_out))
        tests += [("total", 0.0, _ALL_LEAVES)] * (number * (_LEAVES - 1) - len(tests))
    signals = sorted({"total", *(signal for signal, _, _ in tests)})
    return {
        "tree_count": len(trees),
        "tree_signals": lambda _: ", ".join(signals),
        "tested": _listed("int", [signals.index(signal) + 1 for signal, _, _ in tests]),
        "cuts": _listed("double", [cut for _, cut, _ in tests]),
        "spared": _listed("int", [spared for _, _, spared in tests]),
        "leaves": _listed("double", leaves),
        "first_bit": _listed("int", [(bits & -bits).bit_length() for bits in range(1, _ALL_LEAVES + 1)]),
    }


def _leaves_under(tree: Tree, place: int) -> list[int]:
    is_leaf = tree[place][0] == "leaf"
    return [place] if is_leaf else [*_leaves_under(tree, 2 * place), *_leaves_under(tree, 2 * place + 1)]


def _listed(kind: str, values: Iterable[float]) -> Callable[[Dialect], str]:
    """As one text, it is one node of the plan."""
    return lambda _: f"(cast('{list(values)}' as {kind}[]))"
