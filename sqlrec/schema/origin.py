"""Where a schema's ratings, events, items and users come from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from sqlrec.engines import Engine

LEDGER = "sqlrec_migrations"
SOURCE = "sqlrec_source"
SUPERSEDED = "sqlrec_superseded"
FORGOTTEN = "sqlrec_forgotten"


@dataclass(frozen=True)
class Origin:
    scale: tuple[float, float] | None = None
    # By relation: the parts of the linked table's name, and its column for each of ours.
    tables: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    # Which of `tables` are copied at each fit.
    snapshots: list[str] = field(default_factory=list)
    # DuckDB files that a snapshot is taken from, by the name that they are attached under.
    files: dict[str, str] | None = None
    # The `fingerprint` of the demo's sample, if that is what was loaded first.
    sample: list[float] | None = None
    # Of `events` and `users`, those that the schema had of its own. It goes without sqlrec's.
    foreign: list[str] = field(default_factory=list)
    # By relation and role: the column that loads have read, and then those that it was preferred to.
    contests: dict[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    # Whether loaded events have had numbers such as 1,5.
    has_decimal_commas: bool = False
    # For those of `tables` that are in another database: its URL, with no password.
    urls: dict[str, str] = field(default_factory=dict)
    # By `user` and `item`: the ids' type as that database spells it.
    remote_id_types: dict[str, str] = field(default_factory=dict)

    def is_snapshot(self, name: str) -> bool:
        return name in self.snapshots

    def is_view(self, name: str) -> bool:
        return self.links(name) and not self.is_snapshot(name)

    def data(self) -> list[str]:
        """Those of the data's relations that are sqlrec's."""
        return [name for name in ("ratings", "events", "items", "users") if name not in self.foreign]

    def logs(self) -> list[str]:
        return [name for name in self.data() if name in ("ratings", "events")]

    def of_users(self) -> list[str]:
        """Those from which a user may be forgotten."""
        return [name for name in self.data() if name != "items"]

    def links(self, name: str) -> bool:
        return name in self.tables

    def holder(self, name: str) -> str | None:
        """The table of sqlrec's that holds this relation's rows. A live link has none."""
        return copy_name(name) if self.is_snapshot(name) else None if self.links(name) else name

    def label(self, name: str = "ratings") -> str:
        table = ".".join(self.tables[name])
        return f"{table} in {self.urls[name]}" if name in self.urls else table


def copy_name(name: str) -> str:
    """A snapshot is a view of this table, so that nobody writes rows which the next copy would lose."""
    return f"sqlrec_copy_{name}"


def read_origin(engine: Engine) -> Origin:
    rows = engine.fetch(f"select description from {engine.qualified(SOURCE)}")
    return Origin(**json.loads(rows[0].description)) if rows else Origin()


def write_origin(engine: Engine, origin: Origin) -> None:
    if json.dumps(asdict(origin)) != json.dumps(asdict(read_origin(engine))):
        described = engine.dialect.literal(json.dumps(asdict(origin)))
        engine.replace_rows(engine.qualified(SOURCE), f"select {described}")
