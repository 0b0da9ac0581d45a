"""The functions' queries: the lists' own SQL, for one target, with a call's arguments written in."""

from sqlrec.compiler import Scope, Source, Subquery, macro
from sqlrec.engines.dialects import Dialect
from sqlrec.execution.steps import Constants
from sqlrec.models.fit import Fit
from sqlrec.models.model import Sources, basket_data, scope_of

_LOGS = ("ratings", "events", "users")


class Calls:
    """Each method gives queries. The first of them that has any rows is the answer."""

    def __init__(
        self, dialect: Dialect, fit: Fit, data: Sources, tables: Sources, constants: Constants
    ) -> None:
        self._dialect, self._fit, self._data, self._tables = dialect, fit, data, tables
        self._constants = constants
        self._arguments = Scope(dialect).bind(ratings=data["ratings"])
        self._items = Subquery(self._arguments.select("given_items"), is_small=True)

    @property
    def may_need_the_path(self) -> bool:
        """Whether a rule could name a table, a function or a type."""
        ranking = self._fit.method.ranking
        return any(sign in f"{ranking.where} {ranking.boost}" for sign in ("(", "::"))

    def recommend(self) -> list[str]:
        return self._listing(self._fit, self._of_the_user(self._fit))

    def recommend_basket(self) -> list[str]:
        fit, nobody = self._fit.for_a_basket(), macro(self._dialect, "nobody")
        known = self._arguments.select(
            "known_in_basket", requests=self._items, catalogue=self._tables["catalogue"]
        )
        data = {**self._data, **basket_data(self._dialect, fit, Subquery(known), nobody)}
        scope = self._for_one(fit, data, "basket_caller").narrowed("user_keys", "false")
        return self._listing(fit, scope.with_values(n=0) if fit.ranker.offers_only_repeats else scope)

    def rerank(self) -> list[str]:
        scope = self._of_the_user(self._fit).bind(requests=self._items)
        return [scope.with_values(reranks=True, n=0, depth=1).select("live_list")]

    def _listing(self, fit: Fit, scope: Scope) -> list[str]:
        """Most lists lie in the first part of the ranking."""
        first = scope.with_values(
            goes_deep=False, must_be_full=True, has_boost=bool(fit.method.ranking.boost)
        )
        has_first = self._dialect.has_procedures and fit.ranker.has_a_first_part(fit)
        return [each.select("live_list") for each in ([first, scope] if has_first else [scope])]

    def _of_the_user(self, fit: Fit) -> Scope:
        def theirs(source: Source) -> Source:
            return Subquery(self._arguments.select("callers_rows", logged=source))

        data = {name: theirs(source) if name in _LOGS else source for name, source in self._data.items()}
        return self._for_one(fit, data, "named_caller")

    def _for_one(self, fit: Fit, data: Sources, caller_file: str) -> Scope:
        scope = scope_of(self._dialect, fit, data, self._tables).with_values(
            **{**fit.constants, **self._constants}
        )
        caller = Subquery(self._arguments.select(caller_file))
        for log in _LOGS:
            scope = scope.narrowed(log, "true", is_small=True)
        scope = scope.bind(caller=caller, asking_users=caller)
        spare = 3 if fit.method.ranking.has_item_rules else 1  # Rules take items out of the first part.
        return (scope.bind(targets=caller) if fit.ranker.scores_visitors else scope).with_values(
            n=lambda sql: macro(sql, "called_n"),
            depth=lambda sql: f"least(greatest({macro(sql, 'called_n')}, 1), 10000) * {spare}",
            for_one=True,
            in_view=True,
            scores_visitors=fit.ranker.scores_visitors,
            reranks=False,
            goes_deep=True,
            must_be_full=False,
        )
