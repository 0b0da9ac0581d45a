"""The commands that look after the schema."""

import os
from pathlib import Path

from sqlrec.commands.base import Commands
from sqlrec.commands.session import write_file
from sqlrec.engines.dialects import DIALECTS
from sqlrec.errors import SettingsError
from sqlrec.export.script import script_for
from sqlrec.messages import inform
from sqlrec.migrations import stored_version
from sqlrec.result import Result, from_dicts
from sqlrec.schema import summary
from sqlrec.schema.data import drop
from sqlrec.settings import Option


class Upkeep(Commands):
    def export(self, path: str | os.PathLike[str], *, engine: str | None = None, dbt: bool = False) -> None:
        """Write a SQL script that rebuilds the model on `engine` (by default this one), or a dbt package."""
        if dbt:
            from sqlrec.export.dbt.folder import write_package
            from sqlrec.export.dbt.package import package_for

            if engine not in (None, "duckdb", "postgres"):
                raise SettingsError(
                    f"The dbt package builds on DuckDB and PostgreSQL alike, but not on {engine}."
                )
            write_package(Path(path), self._session.ask(package_for))
            inform(f"Wrote the dbt package {path}. Its README says how to install it.")
            return
        dialect = DIALECTS[Option(tuple(DIALECTS)).check("engine", engine or self._engine.dialect.name)]
        write_file(path, self._session.ask(lambda model: script_for(model, dialect)))
        inform(f"Wrote {path}.")

    def sql(self, query: str) -> Result:
        """Run any SQL in this database."""
        with self._engine.working():
            return self._engine.run_callers_sql(query, self._session.read_only)

    def info(self) -> Result:
        """What is stored, and how many ratings have changed since the model saw them."""
        with self._session.reading():
            return from_dicts([summary.summary(self._engine, stored_version(self._engine))])

    def drop(self, *, all: bool = False) -> None:
        """Remove the model; with `all`, also the loaded ratings and items. A linked table always stays."""
        with self._session.writing():
            drop(self._engine, everything=all)
        inform(
            "Dropped all that sqlrec kept in this schema." if all else "Dropped the model. The data stays."
        )

    def migrate(self) -> Result:
        """Bring the schema up to this release's format, or create it."""
        with self._session.writing(creating=True) as applied:
            return from_dicts([{"format_version": stored_version(self._engine), "applied": len(applied)}])
