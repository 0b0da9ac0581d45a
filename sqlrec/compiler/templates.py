"""A SQL file, parsed once into plain data: its own text, with holes where names and constants go."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

# Text, or a hole: a list that starts with its kind.
#   ["constant", name]            ["type", word]          ["parameter", place] in a macro
#   ["call", macro, [parts]]      ["relation", name, has_alias, {argument: expression}]
#   ["optional", input, parts]    ["arms", [[condition, parts]]] of a UNION ALL
#   ["numbered", word], which is `k` or ends in `_k`
Part = Any
# ["value", literal], ["constant", name], ["relation", name], or an operator and its operands.
Expression = Any

# These write their arguments once for each k from 1 to a constant: as a list of columns, or as a sum.
_LIST, _SUM = ("{}", ",\n    "), ("({})", " + ")
REPEATERS = {
    "each_k": ("width", *_LIST),
    "sum_k": ("width", *_SUM),
    "each_attribute": ("attributes", *_LIST),
    "sum_attribute": ("attributes", *_SUM),
}

# `fitted(near_all, weight)` is the row `near_all_weight` of the fit's parameters, or 0 if there is none.
FITTED = "fitted"
# `if_fitted(near_all, weight, x)` is x, or 0 where that number is. The planner then has nothing to fold.
IF_FITTED = "if_fitted"

_OPERATORS: dict[str, Callable[..., Any]] = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "not": operator.not_,
    "in": lambda value, *among: value in among,
}


class CompileError(Exception):
    """A fault in sqlrec's own SQL, or in how the driver uses it. The message names the file."""


@dataclass(frozen=True)
class Template:
    name: str
    path: str
    comment: str
    parts: list[Part]  # After the opening WITH, if there is one.
    ctes: list[str]
    engine: str | None = None
    inputs: dict[str, bool] = field(default_factory=dict)  # Whether each is optional.
    supplies: dict[str, Expression | None] = field(default_factory=dict)  # None: where no other file does.
    form_of: dict[str, Expression] = field(default_factory=dict)
    stored_as: str | None = None
    indexed_by: list[str] = field(default_factory=list)
    users_in: list[str] = field(default_factory=list)


def evaluate(expression: Expression, constant: Callable[[str], Any]) -> Any:
    kind, *operands = expression
    if kind == "value":
        return operands[0]
    if kind == "constant":
        return constant(operands[0])
    values = (evaluate(each, constant) for each in operands)
    return all(values) if kind == "and" else any(values) if kind == "or" else _OPERATORS[kind](*values)


def holes(parts: list[Part]) -> Iterator[Part]:
    """Every hole, in whichever branch it stands."""
    for part in parts:
        if isinstance(part, str):
            continue
        yield part
        match part:
            case ["optional", _, inner]:
                yield from holes(inner)
            case ["call", _, arguments]:
                yield from holes([each for argument in arguments for each in argument])
            case ["arms", arms]:
                yield from holes([each for _, arm in arms for each in arm])
