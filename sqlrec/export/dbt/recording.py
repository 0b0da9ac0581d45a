"""Runs a fit's steps against no database, and takes each table down as a dbt model."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

from sqlrec.compiler import Scope, Source, library
from sqlrec.engines import Engine, Writer
from sqlrec.execution.batch import Batch, Cost
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.build import Replay
from sqlrec.execution.steps import Lists, PairPass, Table
from sqlrec.export.dbt.jinja import DBT, jinja, ref
from sqlrec.models.model import Model, scope_of

# The rows that one statement should hold: about 300 MB.
_BLOCK_ROWS = 1_500_000
EASE_SEED = "ease_links"


@dataclass(frozen=True)
class Blocks:
    """A model's SELECT is for the first so many keys. A hook repeats it, up to the size of another model."""

    size: int
    counted: str

    def first(self, key: str) -> str:
        return f"{key} between {jinja(f'sqlrec.first_block({self.size})')}"


@dataclass(frozen=True)
class Recorded:
    select: str
    is_stored: bool
    indexes: Sequence[str]
    blocks: Blocks | None


class _Growing(int):
    """A count that sizes blocks as it was at the fit. In SQL it has no bound, since all are fitted."""

    def __call__(self, dialect: object) -> str:
        return str(LAST_KEY)


class Recorder(Writer):
    """Stands in for the engine."""

    dialect = DBT

    def __init__(self, users: int) -> None:
        super().__init__("sqlrec")
        self.models: dict[str, Recorded] = {}
        self.blocks: Blocks | None = None  # Of the step in hand.
        self._users = users

    def record(self, name: str, select: str) -> str:
        """A relation that the model stores goes by its stored name, and one that recurs gets a number."""
        file = library().files.get(name)
        stored_as, indexes = (file.stored_as, file.indexed_by) if file else (None, [])
        name = stored_as or name
        names = (f"{name}_{number}" if number > 1 else name for number in count(1))
        name = next(each for each in names if each not in self.models)
        blocks = self.blocks if self.blocks and self.blocks.first("") in select else None
        self.models[name] = Recorded(select, bool(stored_as), indexes, blocks)
        return ref(name)

    def execute(self, sql: str) -> None:
        raise NotImplementedError("A dbt model is a SELECT.")

    def scratch(self, select: str) -> str:
        return self.record("listing_step", select)

    def discard(self, table: str) -> None:
        """dbt keeps its models."""

    def count(self, relation: str) -> int:
        return self._users

    def block_rows(self, ratings: int) -> int:
        return _BLOCK_ROWS


class _RecordedBatch(Batch):
    @property
    def _recorder(self) -> Recorder:
        return cast(Recorder, self.engine)

    def scratch(self, name: str, scope: Scope | None = None) -> str:
        return self._recorder.record(name, (scope or self.scope).select(name))

    def collect_each(self, name: str, blocks: Iterable[Sequence[Scope]]) -> list[str]:
        return [self.scratch(name, scope) for scopes in blocks for scope in scopes]

    def pairs_per_target(self, scope: Scope) -> float:
        has_pairs = "target_pairs" in scope.bound
        return float(scope.values.get("shortlist", scope.values["n"]) if has_pairs else scope.values["items"])

    def blocks_of_targets(self, scopes: Sequence[Scope], cost: Cost | None = None) -> Iterator[list[Scope]]:
        return self.blocks(scopes, range(1, 2, self.block_size(scopes[0], cost)), self.cuts(scopes[0]))

    def blocks(
        self, scopes: Sequence[Scope], firsts: range, cuts: Mapping[str, str]
    ) -> Iterator[list[Scope]]:
        counted = "item_profiles" if "item_key" in cuts.values() else self.held[0]
        self._recorder.blocks = blocks = Blocks(firsts.step, str(self.scope.bound[counted]))
        for name, key in cuts.items():
            scopes = [scope.narrowed(name, blocks.first(key)) for scope in scopes]
        yield list(scopes)


class Recording(Replay):
    """EASE's weights come from a seed."""

    batch_class = _RecordedBatch

    def __init__(self, model: Model, data: Mapping[str, Source], values: Mapping[str, Any]) -> None:
        fitted = model.values
        self.recorder = Recorder(max(fitted["users"], fitted.get("event_users", 0), 2))
        growing = {name: _Growing(max(fitted[name], 1)) for name in ("users", "items")}
        super().__init__(
            cast(Engine, self.recorder), scope_of(DBT, data, {**values, **growing}), model.method
        )
        self.parameters = dict(model.parameters)
        self._suffix = ""

    def store(self, relation: str, selects: Iterable[str]) -> str:
        [select] = selects
        is_listed = relation == Lists().relation  # The batch has just recorded it.
        table = ref(relation) if is_listed else self.recorder.record(relation + self._suffix, select)
        self.bind_table(relation, table)
        return table

    def _table(self, step: Table) -> None:
        self._suffix = f"_of_{step.given['side']}s" if "side" in step.given else ""
        super()._table(step)
        self._suffix = ""

    def runs(self, relation: str, key: str, rows_per_key: int) -> Iterable[Scope]:
        counted = self.base.bound.get("catalogue") or self.base.bound["item_profiles"]
        self.recorder.blocks = Blocks(max(_BLOCK_ROWS // rows_per_key, 1), str(counted))
        return [self.scope.narrowed(relation, self.recorder.blocks.first(key))]

    def _pair_pass(self, step: PairPass) -> None:
        scope = step.in_scope(self.scope)
        if any(scope.uses(name, "norms") for name in step.relations):
            scope = scope.bind(norms=self.recorder.record(f"{step.side}_norms", scope.select("norms")))
        subjects = scope.values[f"{step.side}s"]
        pairs_of_each = max(min(subjects, self.parameters[f"{step.side}_work"] / subjects), 1)
        size = math.ceil(_BLOCK_ROWS / pairs_of_each)
        self.recorder.blocks = Blocks(size, str(scope.bound[f"{step.side}_profiles"]))
        block = scope.narrowed("own_vectors", self.recorder.blocks.first("subject"))
        for name in step.relations:
            self.store(name, [block.select(name)])
        if step.solving:
            seeded = self.scope.select("seeded_weights", seed=ref(EASE_SEED))
            written = self.recorder.record("seeded_weights", seeded)
            by_key = self.scope.select(f"{step.solving.relation}_by_key", written_weights=written)
            self.store(step.solving.relation, [by_key])
