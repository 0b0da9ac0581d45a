"""What a method's SQL must know of the schema where it runs, and the checks on its rules."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.engines import Engine, types
from sqlrec.engines.dialects import Dialect
from sqlrec.errors import DatabaseError, InputError, SettingsError, StateError
from sqlrec.ingest.roles import PAIRS, in_header
from sqlrec.messages import each_note_once, note
from sqlrec.models import Method
from sqlrec.schema.names import existing_table, parts_of

_STARTING_AFRESH = "`sqlrec fit --method NAME` starts without the stored rules."

Pairs = Callable[[Dialect], str]


def in_schema(engine: Engine, method: Method, scale: Any = None) -> Method:
    facts: dict[str, Any] = {"scale": scale, "engines_pair_work": engine.max_pair_work, "exclusions": []}
    # A linked table may be gone. The commands that need it say so, and `link` must still work.
    with suppress(DatabaseError):
        if {"ratings", "items"} <= engine.relations().keys():
            items = engine.columns(engine.qualified("items"))
            kind, listed = engine.columns(engine.qualified("ratings"))["item_id"], items["item_id"]
            shared = types.family(kind) == types.family(listed)
            facts["items_share_ids"] = shared
            facts["id_as_in_items"] = lambda sql: "item_id" if shared else f"cast(item_id as {listed})"
            facts["item_columns"] = list(items)
            facts["text_columns"] = [name for name in list(items)[1:] if types.is_text(items[name])]
    if names := method.ranking.excluded_tables():
        facts |= {"exclusions": [_excluded(engine, name) for name in names], "has_exclusions": True}
    return replace(method, facts=facts)


def _excluded(engine: Engine, name: str) -> Pairs:
    """A table that has gone is an error only when it is read, so that the model can still be replaced."""
    try:
        parts, columns = existing_table(engine, name)
        with each_note_once():
            found = in_header(PAIRS, list(columns), {}, name)
    except InputError:
        return pairs_in(parts_of(name), "user_id", "item_id")
    user, item = (list(columns)[found[side]] for side in PAIRS.required)
    floats = [column for column in (user, item) if types.is_float(columns[column])]
    return pairs_in(engine.without_own_catalog(parts), user, item, floats)


def pairs_in(parts: list[str], user: str, item: str, floats: list[str] | None = None) -> Pairs:
    def select(sql: Dialect) -> str:
        ids = (
            f"cast({sql.quote(each)} as bigint)" if each in (floats or ()) else sql.quote(each)
            for each in (user, item)
        )
        texts = "cast({1} as {0}) as user_text, cast({2} as {0}) as item_text".format(
            sql.type("string"), *ids
        )
        return f"select {texts} from {sql.quote(*parts)}"

    return select


def with_real_names(engine: Engine, method: Method) -> Method:
    """The method with its columns and its table spelled as the database has them."""
    ranking, columns = method.ranking, method.facts.get("item_columns", [])

    def real(option: str, typed: str) -> str:
        for name in sorted(columns, key=lambda name: name != typed):
            if name.lower() == typed.lower():
                return str(name)
        raise SettingsError(f"{option} names {typed!r}, but the items' columns are: {', '.join(columns)}.")

    named: dict[str, Any] = {"per": ranking.per and real("--per", ranking.per)}
    if features := ranking.features([]):
        named["item_features"] = ",".join(real("--item-features", name) for name in features)
    named["exclude"] = [_real_table(engine, name) for name in ranking.excluded_tables()]
    return replace(method, ranking=replace(ranking, **named))


def _real_table(engine: Engine, typed: str) -> str:
    parts, header = existing_table(engine, typed)
    in_header(PAIRS, list(header), {}, typed)
    plain = engine.without_own_catalog(parts)
    return ".".join(
        each if each.isidentifier() and each.islower() else engine.dialect.quote(each) for each in plain
    )


def allowed_count(engine: Engine, scope: Scope) -> int:
    """How many items pass the rules. Each rule is tried alone first, so that an error can name it."""
    values, columns = scope.values, ", ".join(scope.values.get("item_columns", []))
    for option, kind, others in (("where", "condition", {"boost_sql": 1}), ("boost", "number", {})):
        try:
            [(allowed, _)] = engine.fetch(
                f"select count(*), min(boost) from {scope.with_values(**others).read('item_rules')}"
            )
        except DatabaseError as error:
            if said := next((line for line in str(error).splitlines() if "--boost must" in line), None):
                item = said[said.index("--boost must") :].rstrip('"')
                raise SettingsError(
                    f"{item}. It is negative or NULL there; coalesce() or greatest() can mend that."
                ) from None
            raise SettingsError(
                f"--{option} must be a SQL {kind} on the items' columns ({columns}).\n{error}"
            ) from None
        if "boost" not in values:
            break
    return int(allowed)


def check_rules(engine: Engine, scope: Scope) -> None:
    """Say what is wrong with the rules, or with what they read as it is now."""
    values = scope.values
    try:
        if values["has_exclusions"]:
            engine.fetch(f"select 1 from {scope.read('exclusions')} limit 0")
    except DatabaseError:
        raise StateError(
            f"The table that the model's --exclude names cannot be read. {_STARTING_AFRESH}"
        ) from None
    try:
        if values["has_item_rules"] and not allowed_count(engine, scope):
            note("No item passes --where, so there is nothing to list.")
    except SettingsError as error:
        raise SettingsError(
            f"{error}\nIf the rule is one that the model stores: {_STARTING_AFRESH}"
        ) from None
    note_negative_scores(values)


def note_negative_scores(values: Mapping[str, Any]) -> None:
    if "boost" in values and values["ranker"] == "prediction" and values["low"] < 0:
        note(
            "--boost multiplies scores, so it lowers those that are predictions under 0. --ranker ease "
            "avoids that."
        )
