"""`forget`: one user leaves the data, the live and the kept fits, and the campaigns."""

from typing import Any

from sqlrec.commands.base import Commands
from sqlrec.engines import Engine
from sqlrec.errors import InputError, SqlrecError
from sqlrec.messages import note
from sqlrec.models.model import Model
from sqlrec.models.patches import Patch, apply, forgetting
from sqlrec.models.relisting import relisting
from sqlrec.result import Result, from_dicts
from sqlrec.schema import fits, rules
from sqlrec.schema.data import count_rows, count_users
from sqlrec.schema.ids import among, as_stored, id_types, spelling_hint
from sqlrec.schema.origin import FORGOTTEN, SUPERSEDED, read_origin
from sqlrec.schema.records import EXPOSURES
from sqlrec.sources.linking import renew_view


class Forgetting(Commands):
    def forget(self, user: Any) -> Result:
        """Remove a user from every relation that sqlrec owns."""
        engine = self._engine
        with self._session.writing():
            model, origin = fits.find_model(engine), read_origin(engine)
            kept = [fits.require_fit(engine, each) for each in fits.earlier_ids(engine)]
            named, *in_kept = (_stored_user(engine, each, user) for each in (model, *kept))
            exposed = _exposed_user(engine, user)
            # Their past must stay out of later loads, even if only a kept fit or a campaign still knows them.
            if not (known := next(filter(engine.count, (named, *in_kept, exposed)), None)):
                hint = spelling_hint(engine, "user", str(user))
                raise InputError(
                    f"Nothing is stored of the user {str(user)!r}, so nobody was forgotten.{hint}"
                )
            before = _counts_of_users_rows(engine)
            scope = fits.scope_of_data(engine)
            record = engine.scratch(scope.select("forgetting", requests=known, logged_users=named))
            patches = forgetting(model, named) if model else []
            theirs = origin.of_users()
            data = [Patch(name, None, (named, "user_id")) for name in theirs]
            lists = _lists_without(model, named, [*data, *patches]) if model else []
            with engine.transaction():
                as_text = f"(select {engine.dialect.as_text('user_id')} as user_id from {named})"
                if engine.count(engine.qualified(SUPERSEDED)):
                    engine.replace_rows(engine.qualified(SUPERSEDED), None, (as_text, "user_id"))
                for table in filter(None, map(origin.holder, filter(before.get, theirs))):
                    engine.replace_rows(engine.qualified(table), None, (named, "user_id"))
                if before["exposures"]:
                    engine.replace_rows(engine.qualified(EXPOSURES), None, (exposed, "user_id"))
                for earlier, in_earlier in zip(kept, in_kept, strict=True):
                    apply(earlier, forgetting(earlier, in_earlier))
                if model:
                    apply(model, [*lists, *patches])
                engine.append_rows(engine.qualified(FORGOTTEN), f"select * from {record}")
                for name in filter(origin.is_view, theirs):
                    renew_view(engine, origin, name)
            after = _counts_of_users_rows(engine)
        for name in filter(origin.links, theirs):
            rows = "details" if name == "users" else name
            note(f"Their {rows} remain in {origin.label(name)}. sqlrec only leaves them out.")
        note(
            "What they did until now stays out of later loads and fits. In the live and the kept fits, it "
            "still counts in fitted averages and item similarities. Tables made with --into, exported "
            "packages, other schemas' models, backups and freed disk blocks are as they were."
        )
        return from_dicts(
            [
                {
                    f"{name}_removed": before[name] - after[name]
                    for name in (*theirs, "exposures")
                    if name == "ratings" or before[name]
                }
            ]
        )


def _counts_of_users_rows(engine: Engine) -> dict[str, int]:
    exposures = engine.count(engine.qualified(EXPOSURES))
    return count_rows(engine) | {"users": count_users(engine), "exposures": exposures}


def _lists_without(model: Model, user: str, patches: list[Patch]) -> list[Patch]:
    """A user is forgotten even where a broken rule stops the others' lists from being made again."""
    try:
        rules.check_rules(model)
    except SqlrecError as error:
        note(f"Other users' stored lists stay as they were. {error}")
        return []
    return relisting(model, user, patches)


def _stored_user(engine: Engine, model: Model | None, user: Any) -> str:
    """A table of the user's id and key, wherever either is stored."""
    theirs = among(engine, "user", [user])
    logs = map(engine.qualified, read_origin(engine).of_users())
    places = [f"select user_id, cast(null as int) as user_key from {log} where {theirs}" for log in logs]
    if model and "user_versions" in model.tables:
        places.append(f"select user_id, null from {model.tables['user_versions']} where {theirs}")
    if model:
        places.append(f"select user_id, user_key from {model.tables['user_keys']} where {theirs}")
    found = f"({' union all '.join(places)}) as found"
    return engine.scratch(f"select user_id, max(user_key) as user_key from {found} group by user_id")


def _exposed_user(engine: Engine, user: Any) -> str:
    """A table of their id as the exposures have it, which may be in another type than the log's."""
    [text], dialect = as_stored(engine, "user", [user], id_types(engine)["user"]), engine.dialect
    is_theirs = f"{dialect.as_text('user_id')} = {dialect.literal(text)}"
    return engine.scratch(f"select distinct user_id from {engine.qualified(EXPOSURES)} where {is_theirs}")
