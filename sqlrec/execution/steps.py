"""A fit is a list of these. `fit`, `refresh`, `forget` and `export` each read that one list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sqlrec.compiler import Scope
from sqlrec.estimators import Fitted

# The settings and the numbers fitted so far, which files read as constants.
Values = Mapping[str, Any]
Arrays = Mapping[str, Any]


@dataclass(frozen=True)
class Table:
    """Compute a relation. The model keeps it if its file has a stored name; else it lasts for the fit."""

    relation: str
    # `refresh` computes it again for the users who changed.
    refreshed: bool = False
    # `refresh` computes it again, whole, where there are new items.
    for_new_items: bool = False
    # The inputs, or other relations, that it stands for from here on.
    serves_as: Sequence[str] = ()
    # Constants that hold for this step alone.
    given: Values = field(default_factory=dict)
    # Go through another table a run of keys at a time: its name, its key, and the rows for each key.
    in_blocks_of: tuple[str, str, int] | None = None


class Solver(Protocol):
    def add(self, rows: Arrays) -> None: ...
    def solve(self) -> Arrays: ...


@dataclass(frozen=True)
class Solve:
    """A table that the driver computes, from a `start` and from the `rows` of each block of a pass."""

    relation: str
    start: str
    rows: str
    solver: Callable[[Arrays], Solver]


@dataclass(frozen=True)
class PairPass:
    """Compute relations from the `sums` over every pair of users, or of items, a block at a time."""

    side: str
    relations: Sequence[str]
    sums: str = "products"
    solving: Solve | None = None
    refreshed: bool = False
    only: str | None = None  # A relation of the users to find neighbours for, if not all.
    unordered: bool = False  # Only pairs with owner < other are read.
    counts_only: bool = False
    least_overlap: int = 1

    def in_scope(self, scope: Scope) -> Scope:
        owner = "key in the pool" if self.unordered else "key"
        return scope.with_values(side=self.side, owner=owner, least_overlap=self.least_overlap)


@dataclass(frozen=True)
class Estimate:
    """Give a relation's rows to a pure function, and keep the numbers that it names."""

    relation: str | None
    estimator: Callable[[Any, Values], Fitted | Mapping[str, float]] = lambda rows, _: rows.to_dicts()[0]
    as_arrays: bool = False


@dataclass(frozen=True)
class Iterate:
    """Repeat steps with $pass counting up, until an estimate has converged or so many times."""

    steps: Sequence["Step"]
    times: int
    label: str
    first: int = 1


@dataclass(frozen=True)
class FoldIn:
    """Steps that only `refresh` runs, under $folding_in: they fit the changed users to the stored items."""

    steps: Sequence["Step"]


@dataclass(frozen=True)
class Answer:
    """Compute a relation for the users that another names, and perhaps only for some `pairs` of theirs."""

    relation: str
    users: str
    pairs: str | None = None


@dataclass(frozen=True)
class Trial:
    """Steps whose tables are thrown away. The numbers that it `keeps` stay, and a script needs only those."""

    steps: Sequence["Step"]
    keeps: Sequence[str]
    fixed: Values = field(default_factory=dict)
    otherwise: Callable[[], Mapping[str, float]] = dict


@dataclass(frozen=True)
class Lists:
    """Store everybody's first $store_top places."""

    relation: str = "top_lists"


Step = Table | PairPass | Estimate | Iterate | FoldIn | Answer | Trial | Lists


class TooFewRows(Exception):
    """Raised by an estimator, it ends a `Trial`, which then gives its `otherwise`."""


def computed_by(steps: Sequence[Step]) -> Iterator[str]:
    """The relations that outlast their steps."""
    for step in steps:
        match step:
            case Table() | Lists():
                yield step.relation
            case PairPass():
                yield from (*step.relations, *([step.solving.relation] if step.solving else []))
            case Iterate():
                yield from computed_by(step.steps)
