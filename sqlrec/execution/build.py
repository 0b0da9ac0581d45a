"""Runs steps in the database, and holds the tables and numbers that they have given so far."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from sqlrec.compiler import Scope, library
from sqlrec.engines import Engine
from sqlrec.engines.uploads import upload_arrays
from sqlrec.estimators import Fitted
from sqlrec.execution import blocks
from sqlrec.execution.batch import Batch
from sqlrec.execution.gathering import Gathering
from sqlrec.execution.steps import Answer, Estimate, GiveUp, PairPass, Step, Table, Trial, effort, multiplies
from sqlrec.execution.symmetry import halved
from sqlrec.execution.walk import R, Walk, stored_name
from sqlrec.tracking import divided


class Build(Walk[R]):
    """Stored tables are written under `prefix`. Without one they are all scratch, as for an evaluation."""

    def __init__(self, engine: Engine, scope: Scope, fit: R, prefix: str | None = None) -> None:
        super().__init__(scope, fit)
        self.engine, self.prefix = engine, prefix
        self.history: list[tuple[str, int, str, float]] = []

    def take(self, step: Step) -> None:
        with self.engine.multiplying() if multiplies(step) else nullcontext():
            super().take(step)

    def batch(self) -> Batch:
        return Batch(self.engine, self.fit.facts, self.count("targets"))

    def count(self, relation: str) -> int:
        return self.engine.count(self.scope.read(relation))

    def may_have_rows(self, relation: str) -> bool:
        return bool(self.count(relation))

    def release(self, table: str) -> None:
        self.engine.discard(table)

    def compute(self, relation: str, select: str) -> str:
        gathering = self._gathering(relation)
        gathering.add(self.engine, select)
        return self._finished(relation, gathering.table)

    def table(self, step: Table, scope: Scope) -> str:
        if not (step.blocks and self.engine.needs_blocks):
            return self.compute(step.relation, step.query(scope, blocks.ALL_KEYS))
        return self._in_blocks(step.relation, lambda lane: blocks.queries(lane, scope, self.fit.facts, step))

    def answer(self, step: Answer, cuts: Sequence[str]) -> str:
        if not self.engine.needs_blocks:
            return self.compute(step.relation, self.scope.select(step.relation))
        batch, scope = self.batch(), self.scope

        def selects(lane: Engine) -> Iterator[str]:
            for [block] in replace(batch, engine=lane).of_targets([scope], step.rows or 1, cuts):
                yield block.select(step.relation)

        return self._in_blocks(step.relation, selects)

    def pair_pass(self, step: PairPass) -> None:
        solving, gatherings = step.solving, {name: self._gathering(name) for name in step.relations}
        solver = solving and solving.solver(self.engine.arrays(self.scope.select(solving.start)))

        def work(lane: Engine) -> None:
            for block in blocks.of_pairs(lane, scope, self.fit, step):
                for name, gathering in gatherings.items():
                    gathering.add(lane, block.select(name))
                if solving and solver:
                    solver.add(lane.arrays(block.select(solving.rows)))

        with halved(self.engine, self.scope, self.fit, step) as scope:
            self.engine.in_lanes(work)
        for name, gathering in gatherings.items():
            self.bind(name, self._finished(name, gathering.table))
        if solving and solver:
            solution = upload_arrays(self.engine, solver.solve())
            self.keep(solving.relation, self.scope.select(solving.relation, solution=solution))
            self.engine.discard(solution)

    def learn(self, step: Estimate | Trial) -> None:
        found = self._tried(step) if isinstance(step, Trial) else self._estimated(step)
        self.fit = self.fit.knowing(found or {})

    def one_pass(self, todo: Sequence[Step]) -> None:
        for step in divided(todo, [effort(step) for step in todo]):
            self.run([step])
            # Where tables build on one another, pass after pass, a planner's guesses compound.
            if isinstance(step, Table) and step.serves_as and len(todo) > 1:
                self.engine.measure_scratch(str(self.base.bound[step.relation]))

    def _estimated(self, step: Estimate) -> Any:
        rows: Any = None
        if step.relation:
            held = self.base.bound.get(step.relation)
            select = f"select * from {held}" if held else self.scope.select(step.relation)
            rows = self.engine.arrays(select) if step.as_arrays else self.engine.fetch(select)
        found = step.estimator(rows, self.fit)
        if not isinstance(found, Fitted):
            return found
        first = 1 + max((number for name, number, *_ in self.history if name == found.estimator), default=-1)
        for number, reached in enumerate(found.history, first):
            self.history += [(found.estimator, number, name, value) for name, value in reached.items()]
        self.has_converged = found.converged
        return found.values

    def _tried(self, step: Trial) -> Any:
        trial = self.branch()
        trial.prefix = None
        with self.engine.scratch_space():
            try:
                trial.run(step.steps)
            except GiveUp:
                return step.otherwise()
        found = trial.fit.parameters
        return found if step.keeps is None else {name: found[name] for name in step.keeps}

    def _in_blocks(self, relation: str, selects: Callable[[Engine], Iterable[str]]) -> str:
        return self._finished(relation, self._gathering(relation).of_blocks(self.engine, selects))

    def _gathering(self, relation: str) -> Gathering:
        return Gathering(self._lasting_name(relation))

    def _lasting_name(self, relation: str) -> str | None:
        name = stored_name(relation)
        return self.prefix + name if self.prefix and name else None

    def _finished(self, relation: str, table: str) -> str:
        file = library().files.get(relation)
        indexes = file.indexed_by if file else ()
        if name := self._lasting_name(relation):
            self.engine.prepare_for_reading(name, indexes)
        else:
            self.engine.prepare_scratch(table, indexes)
        return table
