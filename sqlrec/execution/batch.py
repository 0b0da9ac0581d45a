"""Answers for many users at once, a block at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from sqlrec.compiler import Scope, Source
from sqlrec.engines import Engine
from sqlrec.execution.blocks import spans
from sqlrec.execution.steps import Values

# Given the pairs wanted for an average user: the rows that answering for that user holds in memory.
Cost = Callable[[float], float]

# What a fit may have bound for everybody, and a batch works out again for its own users.
_OF_EVERYBODY = ("current_ratings", "feedback", "taken_events", "aged_events")
_ROWS_PER_ITEM = 20
_ALSO_CUT = ("target_pairs", "pooled", "listed_pairs", "list_heads", "excluded_pairs", "softmax_totals")


class Batch:
    """Runs the views' own SQL, over scratch copies of the targets' ratings with integers for ids."""

    def __init__(
        self,
        engine: Engine,
        scope: Scope,
        cost: Callable[[Values, float], float],
        requests: Source | None = None,
        numbered: bool = True,
    ) -> None:
        self.engine = engine
        self._everyone, self._rows_per_user = scope, cost
        self.scope = scope.unbind(*_OF_EVERYBODY).with_values(in_batch=numbered)
        if requests:
            text, self.scope = engine.dialect.type("string"), self.scope.bind(requests=requests)
            named = f"select cast(user_id as {text}) from {self.scope.read('requests')}"
            for name in (
                ("ratings", "interactions", "users") if scope.values["reads_events"] else ("ratings",)
            ):
                self.scope = self.scope.narrowed(name, f"cast(user_id as {text}) in ({named})")
        by_events = scope.values["by_events"]
        self.held = ("event_targets", "target_history") if by_events else ("target_users", "target_ratings")
        for name in ("aged_events" if by_events else "feedback", *self.held):
            self.scope = self.holding(name)
        self.size = engine.count(self.scope.read("targets"))

    def of(self, requests: Source, scope: Scope) -> "Batch":
        """Another batch on the same model, with the constants of `scope`."""
        return type(self)(
            self.engine, self._everyone.with_values(**scope.values), self._rows_per_user, requests
        )

    def scratch(self, name: str, scope: Scope | None = None) -> str:
        return self.engine.prepared((scope or self.scope).select(name))

    def holding(self, name: str, scope: Scope | None = None) -> Scope:
        return (scope or self.scope).bind(**{name: self.scratch(name, scope)})

    def collect(self, name: str, scope: Scope | None = None) -> str:
        """A scratch table of the relation's rows for every target, or for the `target_pairs`."""
        return self.collect_each(name, self.blocks_of_targets([scope or self.scope]))[0]

    def collect_each(self, name: str, blocks: Iterable[Sequence[Scope]]) -> list[str]:
        """As `collect`, under several settings at once."""
        tables: list[str] = []
        for scopes in blocks:
            selects = [scope.select(name) for scope in scopes]
            for table, select in zip(tables, selects, strict=False):
                self.engine.extend_scratch(table, select)
            tables = tables or [self.engine.scratch(select) for select in selects]
        for table in tables:
            self.engine.prepare_scratch(table)
        return tables

    def block_size(self, scope: Scope, cost: Cost | None = None) -> int:
        """How many targets a block should hold."""
        if self.size <= 1:
            return 1
        pairs = self.pairs_per_target(scope)
        rows = cost(pairs) if cost else self._rows_per_user(scope.values, pairs)
        # Each block scans the data, and a row or more for each item.
        scanned = max(scope.values["data_rows"], _ROWS_PER_ITEM * scope.values["items"])
        return max(int(self.engine.block_rows(scanned) / max(rows, 1)), 1)

    def pairs_per_target(self, scope: Scope) -> float:
        has_pairs = "target_pairs" in scope.bound
        return (
            self.engine.count(scope.read("target_pairs")) / self.size
            if has_pairs
            else float(scope.values["items"])
        )

    def cuts(self, scope: Scope) -> dict[str, str]:
        return {name: "target" for name in (*self.held, *_ALSO_CUT) if name in scope.bound}

    def blocks_of_targets(self, scopes: Sequence[Scope], cost: Cost | None = None) -> Iterator[list[Scope]]:
        firsts = range(1, self.size + 1, self.block_size(scopes[0], cost))
        return self.blocks(scopes, firsts, self.cuts(scopes[0]) if len(firsts) > 1 else {})

    def blocks(
        self, scopes: Sequence[Scope], firsts: range, cuts: Mapping[str, str]
    ) -> Iterator[list[Scope]]:
        """The scopes for each run of keys. `cuts` has the relations to narrow, each with its key."""
        for first, last in spans(firsts, "Answering, block"):
            # As tables, the parts have statistics, and the planner streams the large joins.
            parts = {
                name: self.engine.prepared(
                    f"select * from {scopes[0].read(name)} where {key} between {first} and {last}"
                )
                for name, key in cuts.items()
            }
            yield [scope.bind(**parts).with_values(block=(first, last)) for scope in scopes]
            for part in parts.values():
                self.engine.discard(part)
