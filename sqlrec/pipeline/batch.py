"""Answers for many users at once, a block of users at a time."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from sqlrec.engines import Engine
from sqlrec.pipeline.build import blocks_from
from sqlrec.pipeline.scope import Scope, Source

# Given the pairs wanted for an average user: the rows that answering for that user holds in memory.
Cost = Callable[[float], float]
# Scratch tables that stand in, during one block, for the relations of these names.
Parts = dict[str, str]

_LABEL = "Answering, block"
_CUT_INTO_BLOCKS = ("askers", "own_ratings", "wanted")
_OF_THE_BATCH = ("requests", "history", "askers", "own_ratings")


def narrowed(scope: Scope, requests: Source) -> Scope:
    """The scope with only the ratings of the users in `requests`."""
    scope = scope.using("5_answers/batches").bind(requests=requests)
    return scope.bind(ratings=scope.alias(all_ratings="ratings").subquery("requested_ratings"))


class Batch:
    """Runs the views' own SQL, over scratch copies of the askers' ratings with integers for ids."""

    def __init__(self, engine: Engine, scope: Scope, cost: Cost, requests: Source | None = None) -> None:
        self.engine = engine
        self._everyone = scope
        self._cost = cost
        self.scope = narrowed(scope, requests) if requests else scope.using("5_answers/batches")
        self.scope = self.scope.bind(history=self.scratch("history"))
        self.scope = self.scope.bind(askers=self.scratch("numbered_askers"))
        self.scope = self.scope.bind(own_ratings=self.scratch("own_ratings"))
        self.size = engine.count(str(self.scope.bound["askers"]))

    def of(self, requests: Source) -> "Batch":
        """Another batch on the same model."""
        return Batch(self.engine, self._everyone, self._cost, requests)

    def adopt(self, scope: Scope) -> Scope:
        """Another scope on the same tables, made to answer for this batch's users."""
        ours = {name: source for name, source in self.scope.bound.items() if name in _OF_THE_BATCH}
        return scope.using("5_answers/batches").bind(**ours)

    def scratch(self, name: str, scope: Scope | None = None) -> str:
        table = self.engine.scratch((scope or self.scope).select(name))
        self.engine.prepare_scratch(table)
        return table

    def collect(self, name: str, scope: Scope | None = None) -> str:
        """A scratch table of the relation's rows for every asker: for the `wanted` pairs, or else for all."""
        scope = scope or self.scope
        return self._collect_each(name, [scope], self._blocks_of_askers(scope))[0]

    def _collect_each(
        self, name: str, scopes: Sequence[Scope], blocks: Iterable[Parts], shared: str | None = None
    ) -> list[str]:
        """As `collect` under several settings, which compute the `shared` relation once between them."""
        tables: list[str] = []
        for parts in blocks:
            if shared:
                parts[shared] = self.scratch(shared, scopes[0].bind(**parts))
            selects = [scope.bind(**parts).select(name) for scope in scopes]
            if tables:
                for table, select in zip(tables, selects, strict=True):
                    self.engine.extend_scratch(table, select)
            else:
                tables = [self.engine.scratch(select) for select in selects]
            for part in parts.values():
                self.engine.discard(part)
        for table in tables:
            self.engine.prepare_scratch(table)
        return tables

    def _blocks_of_askers(self, scope: Scope) -> Iterator[Parts]:
        firsts = self._block_firsts(scope)
        cut = [part for part in _CUT_INTO_BLOCKS if part in scope.bound and len(firsts) > 1]
        for block in blocks_from(scope, firsts, _LABEL):
            # As tables, the parts have statistics, and the planner streams the large joins.
            yield {part: self.scratch("block", block.alias(whole=part)) for part in cut}

    def _blocks_of_items(self, scope: Scope) -> Iterator[Parts]:
        """Where every link between items is stored, a block of askers would read them all again."""
        items = scope.values["items"]
        size = math.ceil(items / (2 * len(self._block_firsts(scope)) - 1))
        for block in blocks_from(scope, range(1, items + 1, size), _LABEL):
            yield {"wanted": self.scratch("item_block", block)}

    def _block_firsts(self, scope: Scope) -> range:
        if self.size <= 1:
            return range(1)
        wanted = scope.bound.get("wanted")
        pairs = self.engine.count(str(wanted)) / self.size if wanted else scope.values["items"]
        askers = self.engine.block_rows(scope.values["ratings"]) / max(self._cost(pairs), 1)
        return range(1, self.size + 1, max(int(askers), 1))

    def predictions(self, scopes: Sequence[Scope] = (), shared: str | None = None) -> list[Scope]:
        """Answer the requests: `requested_predictions` is ready in each scope that is returned."""
        wanted = self.scratch("requested_pairs")
        scopes = [scope.bind(wanted=wanted) for scope in scopes or [self.scope]]
        cut = self._blocks_of_items if self.scope.values["orientation"] == "item" else self._blocks_of_askers
        tables = self._collect_each("intervals", scopes, cut(scopes[0]), shared)
        return [scope.bind(intervals=table) for scope, table in zip(scopes, tables, strict=True)]
