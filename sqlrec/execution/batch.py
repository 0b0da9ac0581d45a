"""Cuts the answers for many targets into blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlrec.compiler import Scope
from sqlrec.engines import Engine
from sqlrec.execution.blocks import claimed
from sqlrec.facts import Facts

_ROWS_PER_ITEM = 20


@dataclass(frozen=True)
class Batch:
    """Each block comes as one scope for each of the settings that share the fit."""

    engine: Engine
    facts: Facts
    size: int

    def block_size(self, rows_per_target: float) -> int:
        # Each block scans the data, and a row or more for each item.
        scanned = max(self.facts.rows, _ROWS_PER_ITEM * self.facts.items)
        return max(int(self.engine.block_rows(scanned) / max(rows_per_target, 1)), 1)

    def of_targets(self, scopes: Sequence[Scope], rows: float, cuts: Iterable[str]) -> Iterator[list[Scope]]:
        firsts = range(1, self.size + 1, self.engine.evened(self.size, self.block_size(rows)))
        return self.blocks(scopes, firsts, dict.fromkeys(cuts, "target") if len(firsts) > 1 else {})

    def blocks(
        self, scopes: Sequence[Scope], firsts: range, cuts: Mapping[str, str]
    ) -> Iterator[list[Scope]]:
        """The scopes for each run of keys. `cuts` has the relations to narrow, each with its key."""
        for span in claimed(self.engine, firsts, "Answering, block"):
            # As tables, the parts have statistics, and the planner streams the large joins.
            parts = {
                name: self.engine.prepared(f"select * from {scopes[0].read(name)} where {key} between {span}")
                for name, key in cuts.items()
            }
            yield [scope.bind(**parts) for scope in scopes]
            for part in parts.values():
                self.engine.discard(part)

    def collect(self, name: str, blocks: Iterable[Sequence[Scope]]) -> list[str]:
        """For each of the settings, a scratch table of the relation's rows in all the blocks."""
        tables: list[str] = []
        for scopes in blocks:
            selects = [scope.select(name) for scope in scopes]
            for table, select in zip(tables, selects, strict=False):
                self.engine.extend_scratch(table, select)
            tables = tables or [self.engine.scratch(select) for select in selects]
        for table in tables:
            self.engine.prepare_scratch(table)
        return tables
