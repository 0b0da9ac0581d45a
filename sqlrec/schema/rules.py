"""What a method must know of the schema where it runs, and the checks on its rules."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.engines import Engine, types
from sqlrec.engines.dialects import Dialect
from sqlrec.errors import DatabaseError, InputError, SettingsError, StateError
from sqlrec.facts import Pairs, SchemaFacts
from sqlrec.ingest.roles import PAIRS, in_header
from sqlrec.messages import each_note_once, note
from sqlrec.models import Method
from sqlrec.models.model import Model
from sqlrec.schema.names import existing_table, parts_of
from sqlrec.schema.origin import read_origin
from sqlrec.schema.ranges import range_in, stored_range

_STARTING_AFRESH = "`sqlrec fit --method NAME` starts without the stored rules."


def schema_facts(engine: Engine, method: Method) -> SchemaFacts:
    exclusions = [_excluded(engine, name) for name in method.ranking.excluded_tables()]
    ranges = [stored_range(engine, name) for name in method.ranking.only_tables()]
    facts = SchemaFacts(read_origin(engine).scale, engine.max_pair_work, exclusions=exclusions, ranges=ranges)
    # A linked table may be gone. The commands that need it say so, and `link` must still work.
    with suppress(DatabaseError):
        if {"ratings", "items"} <= engine.relations().keys():
            items, logged = (engine.columns(engine.qualified(name)) for name in ("items", "ratings"))
            is_shared = types.family(logged["item_id"]) == types.family(items["item_id"])
            texts = [name for name in list(items)[1:] if types.is_text(items[name])]
            other_type = None if is_shared else items["item_id"]
            facts = replace(facts, has_items=engine.has_rows(engine.qualified("items")))
            return replace(facts, item_columns=list(items), text_columns=texts, other_id_type=other_type)
    return facts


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
        user_text, item_text = (sql.id_as_text(each, each in (floats or ())) for each in (user, item))
        return f"select {user_text} as user_text, {item_text} as item_text from {sql.quote(*parts)}"

    return select


def with_real_names(engine: Engine, method: Method, columns: Sequence[str]) -> Method:
    """The method with its columns and its table spelled as the database has them."""
    ranking = method.ranking

    def real(option: str, typed: str) -> str:
        for name in sorted(columns, key=lambda name: name != typed):
            if name.lower() == typed.lower():
                return str(name)
        raise SettingsError(f"{option} names {typed!r}, but the items' columns are: {', '.join(columns)}.")

    named: dict[str, Any] = {"per": [real("--per", name) for name in ranking.caps]}
    if features := ranking.features([]):
        named["item_features"] = ",".join(real("--item-features", name) for name in features)
    for name in ranking.excluded_tables():
        in_header(PAIRS, list(existing_table(engine, name)[1]), {}, name)
    for name in ranking.only_tables():
        range_in(engine, name)
    named["exclude"] = [_real_table(engine, name) for name in ranking.excluded_tables()]
    named["only"] = list(dict.fromkeys(_real_table(engine, name) for name in ranking.only_tables()))
    return replace(method, ranking=replace(ranking, **named))


def _real_table(engine: Engine, typed: str) -> str:
    parts, _ = existing_table(engine, typed)
    plain = engine.without_own_catalog(parts)
    return ".".join(
        each if each.isidentifier() and each.islower() else engine.dialect.quote(each) for each in plain
    )


def allowed_count(model: Model, scope: Scope) -> int:
    """How many items pass the rules. Each rule is tried alone first, so that an error can name it."""
    engine, columns = model.engine, ", ".join(model.fit.schema.item_columns)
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
        if not model.method.ranking.boost:
            break
    return int(allowed)


def none_passes(method: Method) -> str:
    given = [f"--{name}" for name in ("where", "only") if getattr(method.ranking, name)]
    return f"No item passes {' and '.join(given) or 'the rules'}"


def check_rules(model: Model) -> None:
    """Say what is wrong with the rules, or with what they read as it is now."""
    engine, scope = model.engine, model.scope()
    tables = {f"({select(engine.dialect)}) as pairs": "--exclude" for select in model.fit.schema.exclusions}
    tables |= {each.table(engine.dialect): "--only" for each in model.fit.schema.ranges}
    for table, option in tables.items():
        try:
            engine.fetch(f"select 1 from {table} limit 0")
        except DatabaseError:
            raise StateError(
                f"The table that the model's {option} names cannot be read. {_STARTING_AFRESH}"
            ) from None
    try:
        if model.method.ranking.has_item_rules and not allowed_count(model, scope):
            note(f"{none_passes(model.method)}, so there is nothing to list.")
    except SettingsError as error:
        raise SettingsError(
            f"{error}\nIf the rule is one that the model stores: {_STARTING_AFRESH}"
        ) from None
    model.fit.ranker.note_rules(model.fit)
