"""One model in the making: runs steps, and holds the tables and numbers that they have given so far."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Protocol

from sqlrec.compiler import Scope, Source, library
from sqlrec.engines import Engine, Writer
from sqlrec.engines.uploads import upload_arrays
from sqlrec.estimators import Fitted
from sqlrec.execution import blocks
from sqlrec.execution.batch import Batch
from sqlrec.execution.lists import top_lists
from sqlrec.execution.steps import (
    Answer,
    Estimate,
    Iterate,
    Lists,
    PairPass,
    Solve,
    Solver,
    Step,
    Table,
    TooFewRows,
    Trial,
    Values,
)
from sqlrec.execution.symmetry import halved
from sqlrec.messages import tracked
from sqlrec.result import Result

Parameters = dict[str, float]


class Recipe(Protocol):
    def constants(self, parameters: Parameters) -> dict[str, Any]: ...
    def rows_per_user(self, values: Values, pairs: float) -> float: ...


class Build:
    """Stored tables are written under `prefix`. Without one they are all scratch, as for an evaluation."""

    batch_class = Batch

    def __init__(self, engine: Engine, scope: Scope, recipe: Recipe, prefix: str | None = None) -> None:
        self.engine = engine
        self.writer: Writer = engine
        self.prefix = prefix
        self.parameters: Parameters = {}
        self.history: list[tuple[str, int, str, float]] = []
        self.tables: dict[str, Source] = {}  # By their stored names.
        self.base = scope
        self._recipe = recipe
        self._has_converged = False
        self._working_tables: set[str] = set()

    @property
    def scope(self) -> Scope:
        return replace(self.base, values={**self._recipe.constants(self.parameters), **self.base.values})

    def run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Table():
                    self._table(step)
                case PairPass():
                    self._pair_pass(step)
                case Estimate():
                    self.estimate(step)
                case Iterate():
                    self._iterate(step)
                case Answer():
                    self._answer(step)
                case Trial():
                    self.trial(step)
                case Lists():
                    self.store(
                        step.relation, [self.lists(self.scope.with_values(n=self.scope.values["store_top"]))]
                    )

    def store(self, relation: str, selects: Iterable[str]) -> str:
        table = None
        for select in selects:
            table = self._append(relation, table, select)
        assert table
        self._finish(relation, table)
        return table

    def _append(self, relation: str, table: str | None, select: str) -> str:
        stored_as = library().files[relation].stored_as
        if table:
            (self.writer.insert if self.prefix and stored_as else self.writer.extend_scratch)(table, select)
        elif self.prefix and stored_as:
            self.writer.create_table(table := self.writer.qualified(self.prefix + stored_as), select)
        return table or self.writer.scratch(select)

    def _finish(self, relation: str, table: str) -> None:
        file = library().files[relation]
        if self.prefix and file.stored_as:
            self.writer.prepare_for_reading(self.prefix + file.stored_as, file.indexed_by)
        else:
            self.writer.prepare_scratch(table, file.indexed_by)
        self.bind_table(relation, table)

    def bind_table(self, relation: str, table: str) -> None:
        stored_as = library().files[relation].stored_as
        stored = {stored_as: table} if stored_as else {}
        self.tables |= stored
        self.base = self.base.with_stored(stored).bind(**{relation: table})

    def _table(self, step: Table) -> None:
        scopes = self.runs(*step.in_blocks_of) if step.in_blocks_of else [self.scope]
        selects = (each.with_values(**step.given).select(step.relation) for each in scopes)
        at_once = self.writer.blocks_at_once(self.scope.values["data_rows"]) if step.in_blocks_of else 1
        table = self.store(step.relation, blocks.side_by_side(selects, at_once))
        self.base = self.base.bind(**dict.fromkeys(step.serves_as, table))
        if not library().files[step.relation].stored_as:
            self._working_tables.add(table)
        for replaced in sorted(self._working_tables - set(self.base.bound.values())):
            self._working_tables.remove(replaced)
            self.writer.discard(replaced)

    def _pair_pass(self, step: PairPass) -> None:
        solving, tables = step.solving, dict[str, str | None].fromkeys(step.relations)
        solver = self.solver_for(solving) if solving else None
        with halved(self.engine, self.scope, step) as scope:
            for block in blocks.of_pairs(self.writer, scope, step, self.first_subjects):
                for name, table in tables.items():
                    tables[name] = self._append(name, table, block.select(name))
                if solving and solver:
                    solver.add(self.engine.arrays(block.select(solving.rows)))
        for name, table in tables.items():
            self._finish(name, str(table))
        if solving:
            solution = self.solution(solving, solver)
            self.store(solving.relation, [self.scope.select(solving.relation, solution=solution)])
            self.writer.discard(solution)

    def solver_for(self, step: Solve) -> Solver | None:
        return step.solver(self.engine.arrays(self.scope.select(step.start)))

    def solution(self, step: Solve, solver: Solver | None) -> str:
        assert solver
        return upload_arrays(self.engine, solver.solve())

    def runs(self, relation: str, key: str, rows_per_key: int) -> Iterable[Scope]:
        return blocks.runs(self.engine, self.scope, relation, key, rows_per_key)

    def first_subjects(self, scope: Scope) -> Sequence[int]:
        return blocks.planned(self.engine, scope)

    def estimate(self, step: Estimate) -> None:
        rows: Any = Result([], [])
        if step.relation:
            held = self.base.bound.get(step.relation)
            select = f"select * from {held}" if held else self.scope.select(step.relation)
            rows = self.engine.arrays(select) if step.as_arrays else self.engine.fetch(select)
        found = step.estimator(rows, self.scope.values)
        if isinstance(found, Fitted):
            first = 1 + max(
                (number for name, number, *_ in self.history if name == found.estimator), default=-1
            )
            for number, reached in enumerate(found.history, first):
                self.history += [(found.estimator, number, name, value) for name, value in reached.items()]
            self._has_converged = found.converged
            found = found.values
        self.parameters |= {name: float(value) for name, value in found.items()}

    def _iterate(self, step: Iterate) -> None:
        self._has_converged = False
        for number in tracked(range(step.first, step.first + step.times), step.label):
            self.base = self.base.with_values(**{"pass": number})
            for each in step.steps:
                self.run([each])
                # Where tables build on one another, pass after pass, a planner's guesses compound.
                if isinstance(each, Table) and each.serves_as and len(step.steps) > 1:
                    self.writer.measure_scratch(str(self.base.bound[each.relation]))
            if self._has_converged:
                break
        self.base = self.base.with_values(**{"pass": number + 1})

    def _batch(self, scope: Scope, users: Source | None = None) -> Batch:
        return self.batch_class(self.engine, scope, self._recipe.rows_per_user, users)

    def _answer(self, step: Answer) -> None:
        batch = self._batch(self.scope, self.scope.bound[step.users])
        pairs = dict.fromkeys((step.pairs, "target_pairs"), batch.scratch(step.pairs)) if step.pairs else {}
        scope = batch.scope.bind(**pairs)
        answered = {**scope.bound, step.relation: batch.collect(step.relation, scope)}
        self.base = self.base.bind(**answered).with_values(in_batch=True)

    def trial(self, step: Trial) -> None:
        trial = copy(self)
        trial.prefix, trial.tables, trial.parameters = None, {}, dict(self.parameters)
        trial._working_tables = set()
        trial.base = self.base.with_values(**step.fixed)
        with self.engine.scratch_space():
            try:
                trial.run(step.steps)
                self.parameters |= {name: trial.parameters[name] for name in step.keeps}
            except TooFewRows:
                self.parameters |= step.otherwise()

    def lists(self, scope: Scope, users: Source | None = None) -> str:
        """A query for the first $n places of these users' lists, or of everybody's."""
        if not scope.values["n"]:
            return scope.select("top_lists")
        batch = self._batch(scope, users)
        return f"select * from {top_lists(batch, batch.scope)}"


class Replay(Build):
    """A fit that is run again for export. Its numbers are known, so the steps that find them are left out."""

    def estimate(self, step: Estimate) -> None:
        pass

    def trial(self, step: Trial) -> None:
        pass
