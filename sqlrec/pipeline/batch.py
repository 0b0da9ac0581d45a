"""Answers for many users at once, a block at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from sqlrec.engines import Engine
from sqlrec.pipeline.build import blocks_from
from sqlrec.pipeline.scope import Scope, Source

# Given the pairs wanted for an average user: the rows that answering for that user holds in memory.
Cost = Callable[[float], float]
# Cuts scopes on the same tables into blocks. Each block comes as one scope for each of them.
Cut = Callable[["Batch", Sequence[Scope]], Iterable[Sequence[Scope]]]

_LABEL = "Answering, block"
_CUT_INTO_BLOCKS = ("askers", "own_ratings", "wanted", "pooled")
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
        return self._collect_each(name, self.blocks_of_askers([scope]))[0]

    def predictions(self, cut: Cut, scopes: Sequence[Scope]) -> list[Scope]:
        """Answer the requests: `requested_predictions` is ready in each scope that is returned."""
        wanted = self.scratch("requested_pairs")
        scopes = [scope.bind(wanted=wanted) for scope in scopes]
        answered = []
        for scope, pooled in zip(scopes, self._collect_each("pooled", cut(self, scopes)), strict=True):
            # Once pooled, a pair is one row on each side of a join, so the blocks can be far larger.
            blocks = self.blocks_of_askers([scope.bind(pooled=pooled)], lambda pairs: 2 * pairs)
            answered.append(scope.bind(intervals=self._collect_each("intervals", blocks)[0]))
            self.engine.discard(pooled)
        return answered

    def _collect_each(self, name: str, blocks: Iterable[Sequence[Scope]]) -> list[str]:
        """As `collect`, under several settings at once."""
        tables: list[str] = []
        for scopes in blocks:
            selects = [scope.select(name) for scope in scopes]
            if tables:
                for table, select in zip(tables, selects, strict=True):
                    self.engine.extend_scratch(table, select)
            else:
                tables = [self.engine.scratch(select) for select in selects]
        for table in tables:
            self.engine.prepare_scratch(table)
        return tables

    def block_size(self, scope: Scope, cost: Cost | None = None) -> int:
        """How many askers a block should hold."""
        if self.size <= 1:
            return 1
        wanted = scope.bound.get("wanted")
        pairs = self.engine.count(str(wanted)) / self.size if wanted else scope.values["items"]
        rows_per_asker = max((cost or self._cost)(pairs), 1)
        return max(int(self.engine.block_rows(scope.values["ratings"]) / rows_per_asker), 1)

    def blocks_of_askers(self, scopes: Sequence[Scope], cost: Cost | None = None) -> Iterator[list[Scope]]:
        firsts = range(1, self.size + 1, self.block_size(scopes[0], cost))
        cuts = {name: "block" for name in _CUT_INTO_BLOCKS if name in scopes[0].bound}
        return self.blocks(scopes, firsts, cuts if len(firsts) > 1 else {})

    def blocks(
        self, scopes: Sequence[Scope], firsts: range, cuts: Mapping[str, str]
    ) -> Iterator[list[Scope]]:
        """The scopes for each run of keys. `cuts` maps the relations to narrow to the files that do it."""
        for block in blocks_from(scopes[0], firsts, _LABEL):
            # As tables, the parts have statistics, and the planner streams the large joins.
            parts = {name: self.scratch(cut, block.alias(whole=name)) for name, cut in cuts.items()}
            yield [scope.bind(**parts) for scope in scopes]
            for part in parts.values():
                self.engine.discard(part)
