"""A fit is a list of these, and so is a batch of answers. Commands and exports read the same lists."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sqlrec.compiler import Scope
from sqlrec.estimators import Fitted

Arrays = Mapping[str, Any]
# What files read as $name. Python only writes them.
Constants = Mapping[str, Any]


@dataclass(frozen=True)
class InBlocks:
    """Go through a table a run of keys at a time. Files read the run under the table's name, or `read_as`."""

    table: str
    key: str
    rows_per_key: float
    read_as: str | None = None


@dataclass(frozen=True)
class Table:
    """Compute a relation. The model keeps it if its file has a stored name; else it lasts for the fit."""

    relation: str
    # `refresh` computes it again for the users who changed.
    refreshed: bool = False
    # The inputs, or other relations, that it stands for from here on.
    serves_as: Sequence[str] = ()
    given: Constants = field(default_factory=dict)
    blocks: InBlocks | None = None

    def query(self, scope: Scope, span: object = None) -> str:
        if blocks := self.blocks:
            run = scope.narrowed(blocks.table, f"{blocks.key} between {span}").bound[blocks.table]
            scope = scope.bind(**{blocks.read_as or blocks.table: run})
        return scope.select(self.relation)


@dataclass(frozen=True)
class Rows:
    """Compute a relation from rows that the driver has, which its file reads as `given_rows`."""

    relation: str
    columns: Mapping[str, str]
    rows: Callable[[Any], Iterable[Sequence[Any]]]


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

    def for_all_blocks(self, scope: Scope, hold: Callable[[str, str], str]) -> Scope:
        """The pass's scope. `hold` puts a relation that every block reads into a table."""
        owner = "key in the pool" if self.unordered else "key"
        scope = scope.with_values(side=self.side, owner=owner, least_overlap=self.least_overlap)
        if self.only:
            scope = scope.bind(
                compared_subjects=hold(self.only, f"select user_key from {scope.read(self.only)}")
            )
        if self.side == "item":  # Ratings are stored by user.
            scope = scope.bind(vectors=hold("vectors", scope.select("sorted_vectors")))
        if any("norms" in scope.reads(name) for name in self.relations):
            scope = scope.bind(norms=hold("norms", scope.select("norms")))
        return scope


@dataclass(frozen=True)
class Estimate:
    """Give a relation's rows, and the fit so far, to a pure function, and keep the numbers that it names."""

    relation: str | None
    estimator: Callable[[Any, Any], Fitted | Mapping[str, float] | None] = lambda rows, _: rows.to_dicts()[0]
    as_arrays: bool = False


@dataclass(frozen=True)
class Iterate:
    """Repeat steps with $pass counting up, until an estimate has converged or so many times."""

    steps: Sequence["Step"]
    times: int
    label: str
    first: int = 1
    if_unconverged: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class FoldIn:
    """Steps that only `refresh` runs, under $folding_in: they fit the changed users to the stored items."""

    steps: Sequence["Step"]


@dataclass(frozen=True)
class Trial:
    """Steps whose tables are thrown away. The numbers that it `keeps` stay: an export needs only those."""

    steps: Sequence["Step"]
    keeps: Sequence[str] | None = ()  # None keeps them all.
    otherwise: Callable[[], Mapping[str, float] | None] = dict


class GiveUp(Exception):
    """Raised by an estimator, it ends a `Trial`, which then gives its `otherwise`."""


@dataclass(frozen=True)
class Let:
    """Constants that hold from here on."""

    constants: Constants


@dataclass(frozen=True)
class Alias:
    """From here on, an input stands for the table that an answer has now."""

    relation: str
    input: str


@dataclass(frozen=True)
class Phase:
    """What the reports of progress call the steps that follow."""

    name: str


@dataclass(frozen=True)
class Targets:
    """From here on, answer for the users whom a relation names, or for all. `history` holds their rows."""

    users: str | None
    history: str


@dataclass(frozen=True)
class Held:
    """Put a relation into a scratch table, unless it is in one. Blocks of targets cut one `by_target`."""

    relation: str
    by_target: bool = True


@dataclass(frozen=True)
class Answer:
    """Compute a relation for the targets, in blocks if it is known how many `rows` each holds in memory."""

    relation: str
    rows: float | None = None
    serves_as: Sequence[str] = ()


@dataclass(frozen=True)
class Redo:
    """Run steps for these `users` alone, if there are any. `merging` reads what they give as `redone`."""

    users: str
    steps: Sequence["Step"]
    gives: str
    merging: Answer


Step = (
    Table
    | Rows
    | PairPass
    | Estimate
    | Iterate
    | FoldIn
    | Trial
    | Let
    | Alias
    | Phase
    | Targets
    | Held
    | Answer
    | Redo
)


def effort(step: Step) -> float:
    """A guess at how long it takes, where a plain table takes 1."""
    match step:
        case Trial():
            return sum(map(effort, step.steps))
        case Iterate():
            return step.times * sum(map(effort, step.steps))
        case PairPass():
            return 20
        case Answer(rows=int() | float()):
            return 12
        case Table(blocks=InBlocks()) | Estimate(as_arrays=True):
            return 3
        case Let() | Alias() | Phase() | FoldIn() | Rows():
            return 0
    return 1


def multiplies(step: Step) -> bool:
    """Whether it joins rows to many others, or goes over them again and again."""
    match step:
        case PairPass() | Iterate() | Table(blocks=InBlocks()) | Answer(rows=int() | float()):
            return True
    return False


def computed_by(steps: Iterable[Step]) -> Iterator[str]:
    """The relations that a fit's steps make and keep."""
    for step in steps:
        match step:
            case Table() | Rows():
                yield step.relation
            case PairPass():
                yield from (*step.relations, *([step.solving.relation] if step.solving else []))
            case Iterate():
                yield from computed_by(step.steps)
