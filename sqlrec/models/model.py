"""A method fitted to some ratings: the scope in which it answers, and what follows when users change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlrec.compiler import Scope, Source, Subquery, library
from sqlrec.compiler.library import DURABLE_TABLES
from sqlrec.engines import Engine
from sqlrec.engines.dialects import Dialect
from sqlrec.execution.batch import Batch
from sqlrec.execution.build import Build, Parameters
from sqlrec.execution.steps import FoldIn, PairPass, Step, Table, computed_by
from sqlrec.models.method import Method


@dataclass(frozen=True)
class Patch:
    """New rows for a stored table, in place of those whose `key` a relation names, or else of all."""

    table: str
    rows: str | None
    named_by: str | None = None
    key: str = ""

    @property
    def matching(self) -> tuple[str, str] | None:
        return (self.named_by, self.key) if self.named_by else None


def _from(source: Source) -> str:
    return source if isinstance(source, str) else f"({source.sql})"


def _for_changed_users(step: Step) -> Sequence[Step]:
    match step:
        case FoldIn():
            return step.steps
        case PairPass(refreshed=True):
            return [replace(step, only="user_keys")]
        case Table(refreshed=True):
            return [step]
    return []


def scope_of(dialect: Dialect, tables: Mapping[str, Source], values: Mapping[str, Any]) -> Scope:
    live = {name: table for name, table in tables.items() if name in DURABLE_TABLES}
    if excluded := [select(dialect) for select in values.get("exclusions", ())]:
        live["exclusions"] = Subquery(" union all ".join(excluded))
    return Scope(dialect, live, values).with_stored(tables)


@dataclass(frozen=True)
class Model:
    engine: Engine
    method: Method
    parameters: Parameters
    tables: Mapping[
        str, Source
    ]  # By their stored names, with `ratings` and `items`, which answers read live.

    @property
    def values(self) -> dict[str, Any]:
        return self.method.constants(self.parameters)

    def scope(self) -> Scope:
        return scope_of(self.engine.dialect, self.tables, self.values)

    def with_tables(self, **tables: Source) -> Self:
        return replace(self, tables={**self.tables, **tables})

    def narrowed(self, condition: str, *tables: str) -> Self:
        return self.with_tables(
            **{
                name: Subquery(f"select * from {_from(self.tables[name])} as whole where {condition}")
                for name in tables
                if name in self.tables
            }
        )

    def batch(self, requests: Source | None = None, numbered: bool = True, for_lists: bool = True) -> Batch:
        """For the ranker's lists, or else for the predictor, which may have other users and keys."""
        scope = self.scope() if for_lists else self.scope().with_values(by_events=False)
        return Batch(self.engine, scope, self.method.rows_per_user, requests, numbered)

    def steps(self) -> list[Step]:
        return self.method.steps(self.values)

    def _patch(self, relation: str, rows: str | None, users: str, key: str) -> Patch:
        """Stored tables name a user by their id or by their key."""
        named = f"(select {'user_id' if key == 'user_id' else 'user_key'} as {key} from {users})"
        return Patch(str(library().files[relation].stored_as), rows, named, key)

    def refreshing(self, changed: str) -> list[Patch]:
        """Run the steps that belong to single users again, for these. Nothing that is stored is touched."""
        names = ("feedback", "interactions", "users") if self.method.reads_events else ("feedback",)
        theirs = {
            name: self.engine.prepared(
                f"select * from {self.scope().read(name)} where user_id in (select user_id from {changed})"
            )
            for name in names
        }
        patches: list[Patch] = []
        for step in self.steps():
            if steps := _for_changed_users(step):
                scope = self.patched(patches).scope().with_values(folding_in=True)
                build = Build(self.engine, scope.bind(**theirs, user_keys=changed), self.method)
                build.run(steps)
                for name in computed_by(steps):
                    if keys := library().files[name].users_in:
                        rows = f"select * from {build.base.bound[name]}"
                        patches.append(self._patch(name, rows, changed, keys[0]))
        return patches

    def forgetting(self, user: str) -> list[Patch]:
        files = (library().files[name] for name in computed_by(self.steps()))
        return [self._patch(file.name, None, user, key) for file in files for key in file.users_in]

    def cataloguing(self) -> list[Patch]:
        """Give new items their keys, and their links by their words."""
        if not self.method.by_events or not self.engine.count(
            new := self.engine.scratch(self.scope().select("new_items"))
        ):
            return []
        patches = [Patch("catalogue", f"select * from {new}", new, "item_key")]
        build = Build(self.engine, self.patched(patches).scope(), self.method)
        build.run(step for step in self.steps() if isinstance(step, Table) and step.for_new_items)
        return patches + [Patch(name, f"select * from {table}") for name, table in build.tables.items()]

    def relisting(self, changed: str | None, patches: list[Patch]) -> list[Patch]:
        """New stored lists for those whom the `changed` users' patches affect, or else for everybody."""
        if not self.values["store_top"]:
            return []
        users = changed and self.engine.prepared(self.scope().select("affected_users", changed_users=changed))
        scope = self.patched(patches).scope().with_values(n=self.values["store_top"])
        return [
            Patch("top_lists", Build(self.engine, scope, self.method).lists(scope, users), users, "user_id")
        ]

    def patched(self, patches: list[Patch]) -> Self:
        """The model as it would be with the patches applied."""
        tables = dict(self.tables)
        for patch in patches:
            table = _from(tables[patch.table])
            tables[patch.table] = Subquery(
                self.engine.rows_after_replacing(table, patch.rows, patch.matching)
            )
        return replace(self, tables=tables)
