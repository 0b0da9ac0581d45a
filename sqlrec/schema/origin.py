"""Where a schema's ratings, events, items and users come from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from sqlrec.engines import Engine


@dataclass(frozen=True)
class Origin:
    kind: str = "loaded"  # Of the ratings; or `linked`, or `snapshot`.
    scale: tuple[float, float] | None = None
    # By relation: the parts of the linked table's name, and its column for each of ours.
    tables: dict[str, list[str]] | None = None
    columns: dict[str, dict[str, str]] | None = None
    # DuckDB files that a snapshot is taken from, by the name that they are attached under.
    files: dict[str, str] | None = None
    # The `fingerprint` of the demo's sample, if that is what was loaded first.
    sample: list[float] | None = None

    # Which of `tables` are copied at each fit. Format 1 had only `kind` for that.
    snapshots: list[str] | None = None
    # False where the schema had a table called `events` of its own, and in format 1.
    has_events_table: bool = False
    # False where it had a table called `users` of its own.
    has_users_table: bool = False
    # By relation and role: the column that loads have read, and then those that it was preferred to.
    contests: dict[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    # Whether loaded events have had numbers such as 1,5.
    has_decimal_commas: bool = False
    # For those of `tables` that are in another database: its URL, with no password.
    urls: dict[str, str] = field(default_factory=dict)
    # By `user` and `item`: the ids' type as that database spells it.
    remote_id_types: dict[str, str] = field(default_factory=dict)

    def is_snapshot(self, name: str) -> bool:
        return self.links(name) and (
            self.kind == "snapshot" if self.snapshots is None else name in self.snapshots
        )

    def is_view(self, name: str) -> bool:
        return self.links(name) and not self.is_snapshot(name)

    def logs(self) -> list[str]:
        """The relations that hold users' rows."""
        return ["ratings", "events"] if self.has_events_table else ["ratings"]

    def described(self) -> list[str]:
        return ["items", "users"] if self.has_users_table else ["items"]

    def data(self) -> list[str]:
        """Those of the data's relations that are sqlrec's."""
        return [*self.logs(), *self.described()]

    def of_users(self) -> list[str]:
        """Those from which a user may be forgotten."""
        return [name for name in self.data() if name != "items"]

    def links(self, name: str) -> bool:
        return name in (self.tables or {})

    def holder(self, name: str) -> str | None:
        """The table of sqlrec's that holds this relation's rows. A live link has none."""
        return copy_name(name) if self.is_snapshot(name) else None if self.links(name) else name

    def label(self, name: str = "ratings") -> str:
        table = ".".join((self.tables or {})[name])
        if name not in self.urls:
            return table
        from sqlrec.remote import secrets

        # A schema that is not migrated yet may hold more of the URL than may be shown.
        return f"{table} in {secrets.public(secrets.parsed(self.urls[name], '--from'))}"


def copy_name(name: str) -> str:
    """A snapshot is a view of this table, so that nobody writes rows which the next copy would lose."""
    return f"sqlrec_copy_{name}"


def read_origin(engine: Engine) -> Origin:
    rows = engine.fetch(f"select description from {engine.qualified('sqlrec_source')}")
    return Origin(**json.loads(rows[0].description)) if rows else Origin()


def write_origin(engine: Engine, source: Origin) -> None:
    if json.dumps(asdict(source)) != json.dumps(asdict(read_origin(engine))):
        described = engine.dialect.literal(json.dumps(asdict(source)))
        engine.replace_rows(engine.qualified("sqlrec_source"), f"select {described}")
