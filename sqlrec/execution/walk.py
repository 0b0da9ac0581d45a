"""What steps do to a scope. `Build` runs the queries that result, and a plan writes them down."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Generic, Protocol, Self, TypeVar

from sqlrec.compiler import Scope, Source, Subquery, library
from sqlrec.execution import steps
from sqlrec.facts import Facts
from sqlrec.tracking import begin_phase, divided, tracked

# The relations that have a row for each thing that a user did.
_OF_USERS = ("ratings", "events", "users", "current_ratings", "interactions", "taken_interactions")


class Recipe(Protocol):
    @property
    def facts(self) -> Facts: ...
    @property
    def parameters(self) -> Mapping[str, float]: ...
    @property
    def constants(self) -> steps.Constants: ...
    @property
    def has_panel(self) -> bool: ...
    def knowing(self, numbers: Mapping[str, float]) -> Self: ...


R = TypeVar("R", bound=Recipe)


def stored_name(relation: str) -> str | None:
    return library().files[relation].stored_as if relation in library().files else None


class Walk(ABC, Generic[R]):
    def __init__(self, scope: Scope, fit: R) -> None:
        self.base, self.fit = scope, fit
        self.tables: dict[str, Source] = {}  # By their stored names.
        self.by_target: frozenset[str] = frozenset()
        self.has_converged = False
        self._working_tables: set[Source] = set()
        self._is_branch = False

    @abstractmethod
    def compute(self, relation: str, select: str) -> Source: ...
    @abstractmethod
    def table(self, step: steps.Table, scope: Scope) -> Source: ...
    @abstractmethod
    def answer(self, step: steps.Answer, cuts: Sequence[str]) -> Source: ...
    @abstractmethod
    def pair_pass(self, step: steps.PairPass) -> None: ...
    @abstractmethod
    def learn(self, step: steps.Estimate | steps.Trial) -> None: ...
    @abstractmethod
    def may_have_rows(self, relation: str) -> bool: ...
    @abstractmethod
    def release(self, table: str) -> None: ...

    @property
    def scope(self) -> Scope:
        return replace(self.base, values={**self.fit.constants, **self.base.values})

    def run(self, todo: Sequence[steps.Step]) -> Self:
        for step in divided(todo, [steps.effort(step) for step in todo]):
            self.take(step)
        return self

    def take(self, step: steps.Step) -> None:
        match step:
            case steps.Phase():
                begin_phase(step.name)
            case steps.Table():
                self._table(step)
            case steps.Rows():
                rows = Subquery(self.base.dialect.rows(step.columns, step.rows(self.fit)))
                self.keep(step.relation, self.scope.select(step.relation, given_rows=rows))
            case steps.PairPass():
                phase = begin_phase(f"Comparing {step.side}s")
                self.pair_pass(step)
                begin_phase(phase)
            case steps.Estimate() | steps.Trial():
                self.learn(step)
            case steps.Iterate():
                self.iterate(step)
            case steps.Let():
                self.base = self.base.with_values(**step.constants)
            case steps.Alias():
                self.bind(step.input, self.base.bound[step.relation])
                self.by_target |= {step.input}
            case steps.Targets():
                self._targets(step)
            case steps.Held():
                self._hold(step)
            case steps.Answer():
                self._answer(step)
            case steps.Redo() if self.may_have_rows(step.users):
                self.bind("redone", self.branch().run(step.steps).base.bound[step.gives])
                self._answer(step.merging)

    def branch(self) -> Self:
        """A copy, whose steps replace none of this one's tables."""
        other = copy(self)
        other.tables, other._working_tables, other._is_branch = {}, set(), True
        return other

    def bind(self, relation: str, table: Source) -> Self:
        stored = {name: table} if (name := stored_name(relation)) else {}
        self.tables |= stored
        self.base = self.base.with_stored(stored).bind(**{relation: table})
        return self

    def keep(self, relation: str, select: str) -> None:
        self.bind(relation, self.compute(relation, select))

    def iterate(self, step: steps.Iterate) -> None:
        self.has_converged = False
        for number in tracked(range(step.first, step.first + step.times), step.label):
            self.base = self.base.with_values(**{"pass": number})
            self.one_pass(step.steps)
            if self.has_converged:
                break
        else:
            step.if_unconverged()
        self.base = self.base.with_values(**{"pass": number + 1})

    def one_pass(self, todo: Sequence[steps.Step]) -> None:
        self.run(todo)

    def _table(self, step: steps.Table) -> None:
        names = (step.relation, *step.serves_as)
        replaced = self._working_tables & {self.base.bound.get(name) for name in names}
        table = self.table(step, self.scope.with_values(**step.given))
        self.bind(step.relation, table)
        self.base = self.base.bind(**dict.fromkeys(step.serves_as, table))
        if self._is_branch or not stored_name(step.relation):
            self._working_tables.add(table)
        for each in sorted(map(str, replaced - set(self.base.bound.values()))):
            self.release(each)

    def _targets(self, step: steps.Targets) -> None:
        user = self.base.dialect.as_text("user_id")
        self.base = self.base.unbind(*self.by_target).with_values(in_batch=True)
        if step.users:
            named = f"select {user} from {self.scope.read(step.users)}"
            for name in filter(self.base.bound.get, _OF_USERS):
                self.base = self.base.narrowed(name, f"{user} in ({named})")
        self.by_target = frozenset(["targets"])
        self._hold(steps.Held(step.history, by_target=False))
        self.bind("targets", self.compute("targets", self.scope.select("numbered_targets")))

    def _hold(self, step: steps.Held) -> None:
        source = self.base.bound.get(step.relation)
        if not isinstance(source, str):
            self.keep(step.relation, source.sql if source else self.scope.select(step.relation))
        if step.by_target:
            self.by_target |= {step.relation}

    def _answer(self, step: steps.Answer) -> None:
        if step.rows is None:
            table = self.compute(step.relation, self.scope.select(step.relation))
        else:
            table = self.answer(step, sorted(self.by_target & self.scope.reads(step.relation)))
        for name in (step.relation, *step.serves_as):
            self.bind(name, table)
            self.by_target |= {name}
