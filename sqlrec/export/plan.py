"""A fit as named statements, with its numbers already known. The script and the dbt package print these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count

from sqlrec.compiler import Scope, Source, library
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.steps import Answer, Estimate, Held, PairPass, Table, Trial
from sqlrec.execution.walk import Walk, stored_name
from sqlrec.models import phases
from sqlrec.models.fit import Fit
from sqlrec.schema import fits
from sqlrec.schema.public import DATA, MODEL

# The data may have grown by the time an export runs. All its users and items then count as fitted.
EVERYONE = {"users": LAST_KEY, "catalogue_items": LAST_KEY}
# The rows that one statement should hold: about 300 MB. Spark divides the work by itself.
_BLOCK_ROWS = 1_500_000

# Gives a query for one block: the keys between a span such as "1 and 100".
Select = Callable[[str], str]


@dataclass(frozen=True)
class Blocks:
    """Runs of so many keys, up to the size of the `counted` table. At the fit it had about `keys` rows."""

    size: int
    counted: str
    keys: int


@dataclass(frozen=True)
class Statement:
    name: str
    select: Select
    blocks: Blocks | None
    is_stored: bool
    indexes: Sequence[str]
    # The tables that no later statement reads.
    frees: list[str] = field(default_factory=list)


def plan_of(
    model: fits.StoredModel, fit_id: int, scope: Scope, name_of: Callable[[str], str]
) -> list[Statement]:
    """`scope` has the data, and EASE's `written_weights`. `name_of` gives a statement's table."""
    history = list(model.engine.fetch(f"select * from {model.tables['fit_iterations']} order by 1, 2, 3"))
    planner = _Planner(scope.with_values(**EVERYONE), model.fit, name_of)
    planner.run([fits.recording(fit_id, model.method), *phases.steps_of(model.fit)])
    planner.run(fits.recording_numbers(history, "recounted_parameters"))
    return planner.statements


class _Planner(Walk[Fit]):
    def __init__(self, scope: Scope, fit: Fit, name_of: Callable[[str], str]) -> None:
        super().__init__(scope, fit)
        self.statements: list[Statement] = []
        self._name_of = name_of

    def learn(self, step: Estimate | Trial) -> None:
        """Its numbers are among the fit's constants."""

    def may_have_rows(self, relation: str) -> bool:
        return True

    def release(self, table: str) -> None:
        self.statements[-1].frees.append(table)

    def compute(self, relation: str, select: str) -> str:
        return self._state(relation, lambda _: select)

    def table(self, step: Table, scope: Scope) -> Source:
        variant = f"_{step.given['side']}" if "side" in step.given else ""
        keys = self.fit.facts.catalogue_items
        blocks = self._blocks(step.blocks.table, keys, step.blocks.rows_per_key) if step.blocks else None
        return self._state(step.relation, partial(step.query, scope), blocks, variant)

    def answer(self, step: Answer, cuts: Sequence[str]) -> str:
        scope, users = self.scope, max(self.fit.facts.users, self.fit.facts.event_users)
        blocks = self._blocks("targets", users, step.rows or 1)
        return self._state(
            step.relation, lambda span: _cut(scope, cuts, "target", span).select(step.relation), blocks
        )

    def pair_pass(self, step: PairPass) -> None:
        scope, subjects = step.for_all_blocks(self.scope, self.compute), self.fit.facts.keys(step.side)
        pairs_of_each = min(subjects, self.fit.facts.work(step.side) / max(subjects, 1))
        blocks = self._blocks("user_keys" if step.side == "user" else "catalogue", subjects, pairs_of_each)

        def select(name: str, span: str) -> str:
            return _cut(scope, ["own_vectors"], "subject", span).select(name)

        for name in step.relations:
            self.bind(name, self._state(name, partial(select, name), blocks))
        if step.solving:
            self.run([Held("written_weights", by_target=False), Table(f"{step.solving.relation}_by_key")])

    def _blocks(self, counted: str, keys: int, rows_per_key: float) -> Blocks | None:
        blocks = Blocks(math.ceil(_BLOCK_ROWS / max(rows_per_key, 1)), str(self.base.bound[counted]), keys)
        return None if self.base.dialect.name == "spark" else blocks

    def _state(self, relation: str, select: Select, blocks: Blocks | None = None, variant: str = "") -> str:
        """A stored table goes by its stored name, and a relation that recurs gets a number."""
        stored, file = not variant and stored_name(relation), library().files.get(relation)
        base, taken = stored or relation + variant, {*DATA, *MODEL, *(each.name for each in self.statements)}
        names = chain([base], (f"{base}_{number}" for number in count(2)))
        name = next(each for each in names if each not in taken)
        self.statements.append(Statement(name, select, blocks, bool(stored), file.indexed_by if file else ()))
        return self._name_of(name)


def _cut(scope: Scope, names: Sequence[str], key: str, span: str) -> Scope:
    for name in names:
        scope = scope.narrowed(name, f"{key} between {span}")
    return scope
