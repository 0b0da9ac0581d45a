"""A method fitted to some ratings: how it comes about, and the scope in which it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from sqlrec.engines import Engine
from sqlrec.messages import note
from sqlrec.methods import pairs, rankers
from sqlrec.methods.base import Method
from sqlrec.methods.profiles import Scale, build_profiles, profile_users
from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.build import Build, Parameters
from sqlrec.pipeline.lists import listing, top_lists
from sqlrec.pipeline.scope import Scope, Source, Subquery

# The tables that a refresh patches, and the column that ties their rows to a user. `scores` is what
# later refreshes compare with, so where there are no transactions it must be written last.
PER_USER_TABLES = {
    "user_links": "subject",
    "top_lists": "user_id",
    "user_profiles": "user_id",
    "scores": "user_id",
}


def run_steps(build: Build, method: Method, scale: Scale | None) -> None:
    """Everything that a fit computes from `training`."""
    build_profiles(build, scale)
    build.estimate(lambda build: build.row("pair_work"))
    values = build.scope.values
    if build.estimating:
        pairs.require_reachable(
            build, {*method.sides(), *(["item"] if values["ranker"] != "prediction" else [])}
        )
        if not values["deviation"]:
            note("Every rating is the same, so ratings carry no signal. Lists come from who chose what.")
        if values["max_raters"]:
            note(f"Users are compared through each item's {values['max_raters']} most active raters.")
    pairs.build_panel(build)
    method.fit(build)
    rankers.build_rank_links(build)


@dataclass(frozen=True)
class Model:
    engine: Engine
    method: Method
    parameters: Parameters
    tables: Mapping[str, Source]  # With `ratings` and `items`, which answers read live.

    def scope(self) -> Scope:
        scope = Scope.common(self.engine.dialect).bind(**self.tables)
        return scope.with_values(**self.method.values(self.parameters))

    def answering(self) -> Scope:
        return self.method.answering(self.scope())

    def with_tables(self, **tables: Source) -> "Model":
        return replace(self, tables={**self.tables, **tables})

    def batch(self, requests: Source | None = None) -> Batch:
        scope = self.answering()
        return Batch(self.engine, scope, partial(self.method.rows_per_user, scope.values), requests)

    def stored_lists(self) -> str:
        """A query for the lists that --store-top keeps, for everyone in `ratings`."""
        if not self.method.store_top:
            return listing(self.scope(), 0).select("no_lists")
        batch = self.batch()
        return f"select * from {top_lists(batch, listing(batch.scope, self.method.store_top))}"

    def patches(self, changed: str) -> dict[str, Source]:
        """The changed users' new rows for each per-user table. Nothing that is stored is touched."""
        scope = self.scope().using("2_profiles/refresh").bind(changed_users=changed, user_keys=changed)
        patch = Build(self.engine, scope, lambda _: {})
        training = patch.scratch("changed_training")
        profile_users(patch, scope.bind(training=training))
        self.method.link_users(patch, self.patched(changed, patch.tables).scope().bind(chosen=changed))
        if self.method.store_top:
            patch.store(
                "top_lists", self.patched(changed, patch.tables).with_tables(ratings=training).stored_lists()
            )
        return patch.tables

    def patched(self, changed: str, patches: Mapping[str, Source]) -> "Model":
        """The model as it would be with the patches applied."""
        replaced = self.engine.rows_after_replacing
        return self.with_tables(
            **{
                name: Subquery(
                    replaced(
                        str(self.tables[name]), f"select * from {patch}", (changed, PER_USER_TABLES[name])
                    )
                )
                for name, patch in patches.items()
            }
        )
