"""One model in the making: the tables built so far, and the numbers estimated so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sqlrec.engines import Engine, Writer
from sqlrec.messages import tracked
from sqlrec.pipeline.scope import Scope, Source
from sqlrec.pipeline.tiles import tiling

Parameters = dict[str, float]
Iteration = tuple[str, int, str, float]
Derive = Callable[[Parameters], Mapping[str, Any]]

LAST_KEY = 2**31 - 1


def blocks_from(scope: Scope, firsts: Sequence[int], label: str) -> Iterator[Scope]:
    """One scope for each run of keys. Together the runs cover every key, and there is at least one."""
    starts = [0, *firsts[1:]]
    ends = [*(start - 1 for start in starts[1:]), LAST_KEY]
    for first, last in tracked(list(zip(starts, ends, strict=True)), label):
        yield scope.with_values(block_first=first, block_last=last)


def _with_later_only(block: Scope, summed: str, tiled: bool) -> Scope:
    block = block.bind(pool=block.alias(whole_pool="pool").subquery("later_pool"))
    return block.alias(both_orders=summed, **{summed: "later_tiled_pairs" if tiled else "later_pairs"})


class Build:
    """Tables are stored under `prefix`. Without one they are all scratch, as for an evaluation."""

    def __init__(self, engine: Engine, scope: Scope, derive: Derive, prefix: str | None = None) -> None:
        self.engine = engine
        self.writer: Writer = engine
        self.prefix = prefix
        self.parameters: Parameters = {}
        self.iterations: list[Iteration] = []
        self.tables: dict[str, Source] = {}
        self._scope = scope
        self._derive = derive

    @property
    def scope(self) -> Scope:
        return self._scope.bind(**self.tables).with_values(**self._derive(self.parameters))

    def bind(self, **sources: Source) -> None:
        """Name relations that the steps read, but that are no part of the model."""
        self._scope = self._scope.bind(**sources)

    def estimate(self, estimator: Callable[["Build"], Mapping[str, float]]) -> None:
        """Add what the estimator finds to the parameters. Its scratch tables end with it."""
        with self.engine.scratch_space():
            self.parameters |= {name: float(value) for name, value in estimator(self).items()}

    def record(self, estimator: str, history: Sequence[Mapping[str, float]]) -> None:
        for iteration, reached in enumerate(history):
            self.iterations += [(estimator, iteration, name, value) for name, value in reached.items()]

    def row(self, name: str, scope: Scope | None = None) -> dict[str, Any]:
        """The only row of a relation of statistics."""
        return self.engine.fetch((scope or self.scope).select(name)).to_dicts()[0]

    def scratch(self, name: str, scope: Scope | None = None) -> str:
        table = self.writer.scratch((scope or self.scope).select(name))
        self.writer.prepare_scratch(table)
        return table

    def table(self, name: str, scope: Scope | None = None, indexes: Sequence[str] = ()) -> None:
        """Build the model's table of that name, from the file of that name."""
        self.store(name, (scope or self.scope).select(name), indexes)

    def store(self, name: str, select: str, indexes: Sequence[str] = ()) -> None:
        self.tables.pop(name, None)
        self.append(name, select)
        self.finish(name, indexes)

    def append(self, name: str, select: str) -> None:
        """Add a block of rows to a table, which the first block creates."""
        table = self.tables.get(name)
        if isinstance(table, str):
            (self.writer.insert if self.prefix else self.writer.extend_scratch)(table, select)
        elif self.prefix:
            self.tables[name] = table = self.writer.qualified(self.prefix + name)
            self.writer.create_table(table, select)
        else:
            self.tables[name] = self.writer.scratch(select)

    def finish(self, name: str, indexes: Sequence[str] = ()) -> None:
        if self.prefix:
            self.writer.prepare_for_reading(self.prefix + name, indexes)
        else:
            self.writer.prepare_scratch(str(self.tables[name]), indexes)

    def blocks(
        self, scope: Scope, side: str, summed: str, unordered: bool = False, counts_only: bool = False
    ) -> Iterator[Scope]:
        """Cut a pair pass into blocks of subjects that fit the engine.

        `summed` is the relation that groups the pairs. An `unordered` pass takes each pair once,
        and needs its count of rows under the name `n`. One that reads `counts_only` has cells of
        under half the size, so twice as many subjects fit in a tiled block.
        """
        firsts, subjects, tiles = self._block_firsts(scope, side), scope.values["fitted_subjects"], None
        if len(firsts) > 1 and "chosen" not in scope.bound:
            tiles = tiling(self.writer, scope, (2 if counts_only else 1) * subjects // len(firsts))
        if tiles:
            firsts = range(1, subjects + 1, tiles.owners)
        for block in blocks_from(scope, firsts, f"Comparing {side}s, block"):
            # Knowing that the block is small, a planner hashes it and scans the rest on every core.
            targets = self.scratch("targets", block)
            block = block.bind(targets=targets)
            if tiles:
                block = tiles.cut(block, summed, max(block.values["block_first"], 1) if unordered else 1)
            yield _with_later_only(block, summed, bool(tiles)) if unordered else block
            self.writer.discard(targets)

    def _block_firsts(self, scope: Scope, side: str) -> Sequence[int]:
        block_rows = self.engine.block_rows(scope.values["ratings"])
        if scope.values["fitted_subjects"] ** 2 <= block_rows:
            return []
        planned = self.engine.fetch(scope.with_values(block_rows=block_rows).select("blocks"))
        return [block.block_first for block in planned]

    def solved(self, name: str, solve: Callable[[], str]) -> None:
        """Keep a table that the driver computes: `solve` returns the scratch table it uploaded."""
        uploaded = solve()
        self.store(name, f"select * from {uploaded}")
        self.engine.discard(uploaded)

    @property
    def estimating(self) -> bool:
        """False where a fit is only being written down, with its numbers known."""
        return self.writer is self.engine
