"""The public object: one method for each command. Modules with heavy imports load when first needed."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from sqlrec import answers, fitting, requests, sample
from sqlrec.engines import Engine, open_engine
from sqlrec.engines.dialects import DIALECTS
from sqlrec.errors import SettingsError
from sqlrec.evaluation import comparison, tuning
from sqlrec.evaluation.plan import Plan
from sqlrec.evaluation.splits import splits_of
from sqlrec.evaluation.trials import run_trials
from sqlrec.export import script_for
from sqlrec.ingest.columns import EVENTS, RATINGS
from sqlrec.messages import inform
from sqlrec.methods import DEFAULT_METHOD, Method, method_named, method_written
from sqlrec.methods.profiles import checked_scale
from sqlrec.pipeline.scope import Scope
from sqlrec.result import Result, from_dicts
from sqlrec.session import Session, write_file
from sqlrec.settings import Rule
from sqlrec.storage import linking, models, summary
from sqlrec.storage.destinations import Destination
from sqlrec.storage.migrate import stored_version

DEFAULT_DATABASE = "sqlrec.duckdb"
DEFAULT_SCHEMA = "rec"
DUPLICATES = ("last", "first", "mean", "sum", "error")
ID_TYPES = ("text", "integer")
DECIMAL_MARKS = ("point", "comma")
GROUPS = ("average", "least-misery")

Column = str | int | None
_COUNT = Rule(int, at_least=1)


def connect(
    target: Any = DEFAULT_DATABASE,
    schema: str = DEFAULT_SCHEMA,
    *,
    read_only: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> "Recommender":
    """Open a DuckDB path, a PostgreSQL URL or an sc:// address, or borrow a connection, engine or session."""
    limits = {
        "threads": None if threads is None else _COUNT.check("threads", threads),
        "memory_limit": memory_limit,
    }
    engine = open_engine(target, schema, read_only, {name: value for name, value in limits.items() if value})
    return Recommender(engine, read_only)


class Recommender:
    """One schema, with its ratings and its model. Get one from `sqlrec.connect`."""

    def __init__(self, engine: Engine, read_only: bool) -> None:
        self._engine = engine
        self._session = Session(engine, read_only)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close what `connect` opened. A borrowed connection stays open."""
        self._engine.close()

    def demo(self) -> Result:
        """Load a generated sample into an empty schema, fit it, and return one reader's recommendations."""
        with self._session.writing(creating=True):
            sample.load_sample(self._engine)
            fitting.fit(self._engine, method_named(DEFAULT_METHOD, {}))
        return self.recommend(sample.FIRST_READER, n=5)

    def load(
        self,
        *sources: Any,
        replace: bool = False,
        user: Column = None,
        item: Column = None,
        rating: Column = None,
        time: Column = None,
        scale: Sequence[float] | None = None,
        duplicates: str = "last",
        missing: Any = (),
        implicit: bool = False,
        wide: bool = False,
        id_type: str | None = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        decimal: str | None = None,
        time_format: str | None = None,
    ) -> Result:
        """Add ratings from files or data frames. A pair that is stored already takes the new rating."""
        from sqlrec import importing
        from sqlrec.ingest.ratings import Form
        from sqlrec.ingest.reader import Reader

        if not (listed := _flat(sources, list | tuple | set)):
            raise SettingsError("Name a file or a data frame to load.")
        form = Form(
            _named(user=user, item=item, rating=rating, time=time),
            [str(value) for value in _flat([missing])],
            implicit,
            wide,
            checked_scale(scale),
            Rule(DUPLICATES).check("duplicates", duplicates),
            id_type and Rule(ID_TYPES).check("id_type", id_type),
            decimal and Rule(DECIMAL_MARKS).check("decimal", decimal),
            time_format,
        )
        with self._session.writing(creating=True), Reader(encoding, separator, sheet) as reader:
            return from_dicts([importing.load_ratings(self._engine, reader, listed, form, replace)])

    def load_items(
        self,
        source: Any,
        *,
        item: Column = None,
        title: Column = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
    ) -> Result:
        """Add titles, and any other columns about items, from a file or a data frame."""
        from sqlrec import importing
        from sqlrec.ingest.reader import Reader

        with self._session.writing(creating=True), Reader(encoding, separator, sheet) as reader:
            return from_dicts(
                [importing.load_items(self._engine, reader, source, _named(item=item, title=title))]
            )

    def link(
        self,
        table: str,
        *,
        user: Column = None,
        item: Column = None,
        rating: Column = None,
        time: Column = None,
        items: str | None = None,
        title: Column = None,
        scale: Sequence[float] | None = None,
        implicit: bool = False,
        snapshot: bool = False,
        attach: str | os.PathLike[str] | None = None,
        replace: bool = False,
    ) -> Result:
        """Use a table or view of this database as the ratings, in place. It is never written to."""
        with self._session.writing(creating=True):
            shapes = linking.readable_shapes(self._engine)
            with self._engine.transaction():
                sample.make_way(self._engine)
                linking.link(
                    self._engine,
                    {"ratings": table, **({"items": items} if items else {})},
                    _named(user=user, item=item, rating=rating, time=time, title=title),
                    EVENTS if implicit else RATINGS,
                    scale=checked_scale(scale),
                    snapshot=snapshot,
                    attach=Path(attach) if attach else None,
                    discard_loaded=replace,
                    shapes_before=shapes,
                )
            counts = summary.rating_counts(self._engine)
        summary.note_rows_left_out(counts)
        return from_dicts([counts])

    def fit(self, method: str | None = None, **options: Any) -> Result:
        """Fit a method and publish it. With no method, the stored settings are the start."""
        with self._session.writing():
            return from_dicts([fitting.fit(self._engine, self._method(method, options))])

    def refresh(self) -> Result:
        """Bring the users whose ratings changed up to date. Fitted parameters stay."""
        with self._session.writing():
            return from_dicts([fitting.refresh(self._engine)])

    def predict(
        self,
        user: Any = None,
        item: Any = None,
        *,
        pairs: Any = None,
        user_column: Column = None,
        item_column: Column = None,
        encoding: str = "utf-8",
        into: str | None = None,
        replace: bool = False,
    ) -> Result:
        """Predict one rating, or those of `pairs`: a file, a table, a data frame or a list of tuples."""
        if (user is None, item is None) != (pairs is not None,) * 2:
            raise SettingsError("Give a user and an item, or else --pairs (in Python, pairs=).")
        asked, given = [(user, item)] if pairs is None else pairs, _named(user=user_column, item=item_column)
        return self._answer(
            lambda model: answers.predictions(model, requests.pairs(self._engine, asked, given, encoding)),
            into,
            replace,
        )

    def recommend(
        self,
        *users: Any,
        n: int = 10,
        all: bool = False,
        where: str | None = None,
        include_rated: bool = False,
        group: str | None = None,
        into: str | None = None,
        replace: bool = False,
    ) -> Result:
        """The best `n` items for each of some users, for them as a `group`, or for `all`."""
        named, n = _flat(users), _COUNT.check("n", n)
        group = group and Rule(GROUPS).check("group", group)
        if bool(named) == all or (all and group):
            raise SettingsError("Name one or more users, or else pass --all. --group needs named users.")
        if all:
            return self._answer(
                lambda model: answers.lists_for_all(model, n, include_rated, where), into, replace
            )
        return self._answer(
            lambda model: answers.lists(model, named, n, include_rated, where, group), into, replace
        )

    def explain(self, user: Any, item: Any, *, ranking: bool = False) -> Result:
        """The parts of a prediction, largest first; with `ranking`, the parts of the item's score."""
        return self._answer(lambda model: answers.explanation(model, user, item, ranking))

    def similar(self, item: Any, *, n: int = 10) -> Result:
        """An item's nearest items."""
        return self._answer(lambda model: answers.nearest(model, "item", item, _COUNT.check("n", n)))

    def neighbours(self, user: Any, *, n: int = 10) -> Result:
        """A user's nearest users."""
        return self._answer(lambda model: answers.nearest(model, "user", user, _COUNT.check("n", n)))

    def evaluate(self, method: str | None = None, **options: Any) -> Result:
        """Measure a method on held-out ratings. Takes the options of `fit`, and those of the split."""
        plan, options = Plan.apart_from(options)
        with self._session.reading():
            chosen = self._method(method, options)
            outcomes = run_trials(
                self._engine, [chosen], splits_of(self._engine, self._ratings(), plan), plan
            )
            return from_dicts(
                [{"method": chosen.written(), **each.figures(self._engine)} for each in outcomes]
            )

    def compare(self, *methods: str, **options: Any) -> Result:
        """Measure methods such as "ebcr --k 40" on the same splits. Takes the options of the split."""
        plan, others = Plan.apart_from(options)
        if others:
            raise SettingsError(
                f'Write {", ".join(others)} beside the method that takes it, as in "ebcr --k 40".'
            )
        chosen = [method_written(text) for text in _flat(methods) or comparison.USUAL_METHODS]
        inform(
            f"Comparing {', '.join(each.written() for each in chosen)}. Fewer --folds, or -n 0, is quicker."
        )
        with self._session.reading():
            outcomes = run_trials(self._engine, chosen, splits_of(self._engine, self._ratings(), plan), plan)
            return from_dicts(comparison.compared(self._engine, outcomes))

    def tune(self, method: str | None = None, *, metric: str = "rmse", **options: Any) -> Result:
        """Search the options that are given as lists. The first row's `command` fits the winner."""
        plan, options = Plan.apart_from(options)
        grid = {name: each for name, value in options.items() if len(each := _flat([value])) > 1}
        fixed = {name: _flat([value])[0] for name, value in options.items() if name not in grid}
        metric = Rule(comparison.MEASURES).check("metric", metric)
        with self._session.reading():
            start = self._method(method, fixed)
            grid = grid or {name: list(values) for name, values in start.grid.items() if name not in fixed}
            return from_dicts(
                tuning.tuned(self._engine, self._ratings(), tuning.candidates(start, grid), plan, metric)
            )

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page on the data, the fit, its quality and some sample users."""
        from sqlrec.report import page_for

        write_file(path, self._session.ask(page_for))
        inform(f"Wrote {path}.")

    def export(self, path: str | os.PathLike[str], *, engine: str | None = None) -> None:
        """Write a SQL script that rebuilds the model on `engine` (by default this one) with no Python."""
        dialect = DIALECTS[Rule(tuple(DIALECTS)).check("engine", engine or self._engine.dialect.name)]
        write_file(path, self._session.ask(lambda model: script_for(model, dialect)))
        inform(f"Wrote {path}.")

    def sql(self, query: str) -> Result:
        """Run any SQL in this database."""
        return self._engine.fetch(query)

    def info(self) -> Result:
        """What is stored, and how many ratings have changed since the model saw them."""
        with self._session.reading():
            return from_dicts([summary.summary(self._engine)])

    def forget(self, user: Any) -> Result:
        """Remove a user from every relation that sqlrec owns."""
        with self._session.writing():
            return from_dicts([fitting.forget(self._engine, requests.ids(self._engine, user_id=[user]))])

    def drop(self, *, all: bool = False) -> None:
        """Remove the model; with `all`, also the loaded ratings and items. A linked table always stays."""
        with self._session.writing():
            fitting.drop(self._engine, everything=all)
        inform(
            "Dropped all that sqlrec kept in this schema." if all else "Dropped the model. The ratings stay."
        )

    def migrate(self) -> Result:
        """Bring the schema up to this release's format, or create it."""
        with self._session.writing(creating=True) as applied:
            return from_dicts([{"format_version": stored_version(self._engine), "applied": len(applied)}])

    def _method(self, name: str | None, options: Mapping[str, Any]) -> Method:
        if name is None and (stored := models.find_model(self._engine)):
            return method_named(stored.method.name, {**stored.method.settings(), **options})
        return method_written(DEFAULT_METHOD if name is None else name, options)

    def _ratings(self) -> str:
        """One consistent copy of the current ratings."""
        scope = Scope.common(self._engine.dialect).bind(**models.data_tables(self._engine))
        return self._engine.scratch(scope.select("current_ratings"))

    def _answer(
        self, query: Callable[[models.StoredModel], str], into: str | None = None, replace: bool = False
    ) -> Result:
        def answered(model: models.StoredModel) -> Result:
            deliver = Destination(self._engine, into, replace).write if into else self._engine.fetch
            return deliver(query(model))

        if into:
            self._session.require_writable()
        return self._session.ask(answered)


def _flat(values: Iterable[Any], many: Any = Iterable) -> list[Any]:
    """Arguments may come one by one, or in a list, an array or a series."""
    return [
        each
        for value in values
        for each in (value if isinstance(value, many) and not isinstance(value, str | bytes) else [value])
    ]


def _named(**columns: Column) -> dict[str, str | None]:
    return {role: str(column) for role, column in columns.items() if column is not None}
