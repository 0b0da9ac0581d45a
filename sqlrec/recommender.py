"""The public object: one method for each command."""

from typing import Any, Self

from sqlrec.commands.asking import Asking
from sqlrec.commands.base import COUNT
from sqlrec.commands.fitting import Fitting
from sqlrec.commands.forgetting import Forgetting
from sqlrec.commands.judging import Judging
from sqlrec.commands.linking import Linking
from sqlrec.commands.loading import Loading
from sqlrec.commands.upkeep import Upkeep
from sqlrec.demo import sample
from sqlrec.demo.shop import FIRST_CUSTOMER
from sqlrec.engines import open_engine
from sqlrec.messages import inform
from sqlrec.models import DEFAULT_METHOD
from sqlrec.result import Result

DEFAULT_DATABASE = "sqlrec.duckdb"
DEFAULT_SCHEMA = "rec"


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
        "threads": None if threads is None else COUNT.check("threads", threads),
        "memory_limit": memory_limit,
    }
    engine = open_engine(target, schema, read_only, {name: value for name, value in limits.items() if value})
    return Recommender(engine, read_only)


class Recommender(Loading, Linking, Fitting, Asking, Judging, Forgetting, Upkeep):
    """One schema, with its ratings or events and its model. Get one from `sqlrec.connect`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close what `connect` opened. A borrowed connection stays open."""
        with self._engine.turn:
            self._engine.close()

    def demo(self, *, events: bool = False) -> Result:
        """Load generated ratings or `events` into an empty schema, fit them, and return one user's list."""
        with self._session.writing(creating=True):
            sample.load_sample(self._engine, events)
        inform("The demo's people, titles and " + ("orders" if events else "ratings") + " are generated.")
        self.fit("next" if events else DEFAULT_METHOD)
        return self.recommend(FIRST_CUSTOMER if events else sample.FIRST_READER, n=5)
