"""What follows for a model's tables when users or items change. Only `apply` touches what is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlrec.compiler import Subquery, library
from sqlrec.execution.steps import FoldIn, PairPass, Step, Table, computed_by
from sqlrec.execution.walk import stored_name
from sqlrec.models import phases, related
from sqlrec.models.model import Model, from_item


@dataclass(frozen=True)
class Patch:
    """New rows for a table, in place of those that are `matching` a relation by a key, or else of all."""

    table: str
    rows: str | None
    matching: tuple[str, str] | None = None


def patched(model: Model, patches: Iterable[Patch]) -> Model:
    """The model as it would be with the patches applied."""
    data, tables = dict(model.data), dict(model.tables)
    for patch in patches:
        if patch.table in (sources := data if patch.table in data else tables):
            rows = model.engine.rows_after_replacing(
                from_item(sources[patch.table]), patch.rows, patch.matching
            )
            sources[patch.table] = Subquery(rows)
    return replace(model, data=data, tables=tables)


def apply(model: Model, patches: Iterable[Patch]) -> None:
    for patch in patches:
        model.engine.replace_rows(str(model.tables[patch.table]), patch.rows, patch.matching)


def refreshing(model: Model, changed: str, steps: Iterable[Step]) -> list[Patch]:
    """Run the steps that belong to single users again, for these."""
    engine, is_theirs = model.engine, f"user_id in (select user_id from {changed})"
    names = (
        ("current_ratings", "interactions", "users") if model.method.reads_events else ("current_ratings",)
    )
    theirs = {
        name: engine.prepared(f"select * from {model.scope().read(name)} where {is_theirs}") for name in names
    }
    patches: list[Patch] = []
    for own in filter(None, map(_for_changed_users, steps)):
        build = patched(model, patches).build()
        build.base = build.base.bind(**theirs, changed_users=changed).narrowed("user_keys", is_theirs)
        build.base = build.base.with_values(folding_in=True)
        build.run(own)
        for name in computed_by(own):
            if keys := library().files[name].users_in:
                patches.append(_of_users(name, f"select * from {build.base.bound[name]}", changed, keys[0]))
    return patches


def forgetting(model: Model, user: str) -> list[Patch]:
    files = (library().files[name] for name in computed_by(phases.steps_of(model.fit)))
    patches = [_of_users(file.name, None, user, key) for file in files for key in file.users_in]
    listed = model.tables.keys() & {"top_lists", "reserves", "seen_pairs"}
    patches += [Patch(name, None, (user, "user_id")) for name in sorted(listed)]
    # The key goes last: without transactions, a second try needs it.
    return sorted(patches, key=lambda patch: patch.table == "user_keys")


def ignoring(model: Model) -> list[Patch]:
    if not model.method.ranking.ignore:
        return []
    new = model.engine.scratch(model.scope().select("newly_ignored"))
    return [Patch("ignored_items", f"select * from {new}", (new, "item_text"))]


def new_items(model: Model) -> str | None:
    """A table of those that have come since the fit, if there are any and the ranker can list them."""
    engine, scope = model.engine, model.scope()
    if not model.fit.ranker.of_events:
        return None
    unknown = engine.prepared(scope.select("unknown_items"))
    scope = scope.narrowed("interactions", f"item_id in (select item_id from {unknown})")
    new = engine.prepared(scope.select("new_items"))
    return new if engine.count(new) else None


def cataloguing(model: Model, new: str) -> list[Patch]:
    """Give new items their keys, their substitutes, and what else the ranker can before a fit."""
    fit, patches = model.fit, [Patch("catalogue", f"select * from {new}", (new, "item_key"))]
    build = patched(model, patches).build().bind("new_items", new)
    build.run([Table("item_cells"), Table("item_words"), Table("new_alike_links", serves_as=["word_links"])])
    for name, (step, keys) in {**fit.ranker.additions(fit), **related.ADDITIONS}.items():
        rows = str(build.run([step]).base.bound[step.relation])
        patches.append(Patch(name, f"select * from {rows}", (rows, keys) if keys else None))
        build.base = build.base.with_stored({name: patched(model, patches).tables[name]})
    return patches


def _for_changed_users(step: Step) -> Sequence[Step]:
    match step:
        case FoldIn():
            return step.steps
        case PairPass(refreshed=True):
            return [replace(step, only="user_keys")]
        case Table(refreshed=True):
            return [step]
    return []


def _of_users(relation: str, rows: str | None, users: str, key: str) -> Patch:
    """Stored tables name a user by their id or by their key."""
    named = f"(select {'user_id' if key == 'user_id' else 'user_key'} as {key} from {users})"
    return Patch(str(stored_name(relation)), rows, (named, key))
