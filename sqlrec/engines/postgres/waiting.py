"""Waits for other people's locks without making their queries wait behind ours."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from sqlrec.errors import StateError
from sqlrec.messages import note

# For as long as we hold or ask for a lock that keeps readers out, they queue. PostgreSQL looks for a
# deadlock after a second, and might then end their query instead of ours.
_SECONDS_IN_THE_WAY = 0.5
_SECONDS_OUT_OF_THE_WAY = 1.0
_SECONDS_TO_WAIT = 60.0
_KEEPS_READERS_OUT = re.compile(r"(create or replace view|alter|drop)\b(?!.*( pg_temp\.|sqlrec_new_))")
_BLOCKED = (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected)
_OLDEST_HOLDER = """
    select locks.pid, activity.usename, activity.application_name,
        cast(extract(epoch from clock_timestamp() - activity.xact_start) as int)
    from pg_locks as locks
    join pg_class on pg_class.oid = locks.relation
    join pg_namespace on pg_namespace.oid = pg_class.relnamespace
    left join pg_stat_activity as activity on activity.pid = locks.pid
    where locks.granted and locks.pid <> pg_backend_pid()
        and locks.database = (select oid from pg_database where datname = current_database())
        and pg_class.relpersistence <> 't'
        and (nspname = %(schema)s or position('"' || relname || '"' in %(sql)s) > 0 or mode =
            'AccessExclusiveLock')
    order by position('"' || relname || '"' in %(sql)s) = 0, activity.xact_start, locks.pid
    limit 1
"""


class PoliteConnection:
    """A statement that meets a lock steps back and tries again; in a transaction, from its beginning."""

    def __init__(self, connection: psycopg.Connection[Any], schema: str) -> None:
        self._connection = connection
        self._schema = schema
        self._transaction: list[str] = []
        self._in_the_way_since: float | None = None
        [(self._own_timeout,)] = connection.execute(
            "select cast(setting as int) from pg_settings where name = 'lock_timeout'"
        )
        self.patience: float = self._own_timeout / 1000 or _SECONDS_TO_WAIT
        self._time_out_after(_SECONDS_IN_THE_WAY)

    def run(self, sql: str) -> psycopg.Cursor[Any]:
        started, named = time.monotonic(), None
        statements = [sql]
        while True:
            try:
                for statement in statements:
                    cursor = self._send(statement)
                break
            except _BLOCKED:
                if self._transaction:
                    self._send("rollback")
                elif self._connection.info.transaction_status:  # The caller's own, begun through `sql`.
                    raise
                statements = [*self._transaction, sql]
                holder, who = self._holder(statement)
                if time.monotonic() - started >= self.patience:
                    raise StateError(
                        f"Gave up waiting for {who}. Nothing was changed.\n"
                        "End that transaction, or set lock_timeout for this role to wait for longer."
                    ) from None
                if holder != named:
                    note(f"Waiting up to {self.patience:g} s for {who}.")
                    named = holder
                time.sleep(_SECONDS_OUT_OF_THE_WAY)
        if sql in ("commit", "rollback"):
            self._transaction = []
        elif sql == "begin" or self._transaction:
            self._transaction.append(sql)
        return cursor

    @contextmanager
    def as_configured(self) -> Iterator[None]:
        """For the caller's own SQL, which is not ours to cut short or to run twice."""
        self._time_out_after(self._own_timeout / 1000)
        try:
            yield
        finally:
            self._time_out_after(_SECONDS_IN_THE_WAY)

    def _time_out_after(self, seconds: float, scope: str = "session") -> None:
        if self._connection.info.transaction_status < psycopg.pq.TransactionStatus.INERROR:
            self._connection.execute(f"set {scope} lock_timeout = {int(seconds * 1000)}")

    def _send(self, sql: str) -> psycopg.Cursor[Any]:
        """lock_timeout counts for each lock, so each statement gets only what the earlier ones left."""
        if sql in ("begin", "commit", "rollback") or not self._transaction:
            self._in_the_way_since = None
        elif self._in_the_way_since or _KEEPS_READERS_OUT.match(sql):
            self._in_the_way_since = self._in_the_way_since or time.monotonic()
            left = _SECONDS_IN_THE_WAY - (time.monotonic() - self._in_the_way_since)
            self._time_out_after(max(left, 0.005), "local")
        return self._connection.execute(sql)

    def _holder(self, sql: str) -> tuple[int, str]:
        for process, role, application, age in self._connection.execute(
            _OLDEST_HOLDER, {"schema": self._schema, "sql": sql}
        ):
            known = [f"role {role}", application, None if age is None else f"open for {age} s"]
            return process, f"the transaction of process {process} ({', '.join(filter(None, known))})"
        return 0, "another session's transaction"
