"""The public functions. On PostgreSQL they are PL/pgSQL, and on DuckDB table macros. Spark has none."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from sqlrec.engines import Engine
from sqlrec.engines.dialects import DUCKDB, POSTGRES, Dialect
from sqlrec.messages import note
from sqlrec.schema.functions.queries import Calls

# On DuckDB, a sequence whose start tells this database's macros from any other's.
HOME = "sqlrec_home"
COLUMNS = "rank, item_id, title, score, via_item_id, reason"


@dataclass(frozen=True)
class Function:
    comment: str
    parameters: tuple[str, str]
    queries: Callable[[Calls], list[str]]


FUNCTIONS = {
    "recommend": Function(
        "A user's live list. An unknown user gets the visitors' list", ("user_id", "n"), Calls.recommend
    ),
    "recommend_basket": Function(
        "The list for a cart or a visit, given oldest first", ("item_ids", "n"), Calls.recommend_basket
    ),
    "rerank": Function(
        "Exactly these items, the best for the user first", ("user_id", "item_ids"), Calls.rerank
    ),
}


@dataclass(frozen=True)
class Place:
    """Where the functions go."""

    qualified: Callable[[str], str]  # The name of one of them, or of a public relation.
    home: str  # The name of the sequence, with no quotes.
    fit_id: int
    token: str  # A whole number that no other database's model has.


def definitions(dialect: Dialect, place: Place, calls: Calls, names: Iterable[str] = FUNCTIONS) -> list[str]:
    """The statements that create the functions, or replace them and keep their grants."""
    if dialect == POSTGRES:
        return [_procedure(place, name, calls) for name in names]
    home = f"create or replace sequence {place.qualified(HOME)} start with {place.token}"
    return [home, *(_table_macro(place, name, *FUNCTIONS[name].queries(calls)) for name in names)]


def _table_macro(place: Place, name: str, query: str) -> str:
    parameters = (f"sqlrec_{each}{' := 10' * (each == 'n')}" for each in FUNCTIONS[name].parameters)
    filled = {"function": place.qualified(name), "parameters": ", ".join(parameters), "query": query}
    return _filled("table_macro.sql", filled | {"home": DUCKDB.literal(place.home), "token": place.token})


def _procedure(place: Place, name: str, calls: Calls) -> str:
    function, quoted = FUNCTIONS[name], POSTGRES.dollar_quoted
    answers = (
        f"return query select {COLUMNS} from (\n{query}\n) as answer order by rank;\n"
        "    if found then return; end if;"
        for query in function.queries(calls)
    )
    names = {"function": place.qualified(name), "fit_id": str(place.fit_id)}
    names |= {"name": quoted(place.qualified(name)), "lists": quoted(place.qualified("recommendations"))}
    aliases = (f"sqlrec_{each} alias for ${number};" for number, each in enumerate(function.parameters, 1))
    body = _filled("procedure.sql", names | {"aliases": " ".join(aliases), "answers": "\n    ".join(answers)})
    kinds = {"user_id": "%1$s", "item_ids": "%2$s[]", "n": "integer default 10"}
    parameters = ", ".join(f"{each} {kinds[each]}" for each in function.parameters)
    # With its owner's rights, it must not find a stranger's function in `public`.
    names["schemas"] = (
        "current_schemas(false)" if calls.may_need_the_path else "array[cast('pg_catalog' as name)]"
    )
    texts = {"parameters": parameters, "body": body, "comment": function.comment}
    return "do " + quoted(_filled("creating.sql", names | {key: quoted(text) for key, text in texts.items()}))


def _filled(name: str, values: Mapping[str, str]) -> str:
    return Template(Path(__file__).with_name(name).read_text("utf-8")).substitute(values).strip()


def free_names(engine: Engine) -> list[str]:
    """A schema may have a function of its own by one of these names, and then goes without ours."""
    taken = [name for name, is_ours in engine.functions(FUNCTIONS, "sqlrec_").items() if not is_ours]
    for name in taken:
        note(f"{engine.schema}.{name} exists, and sqlrec did not create it, so this model goes without it.")
    return [name for name in FUNCTIONS if name not in taken]


def drop(engine: Engine) -> None:
    if not engine.dialect.has_functions:
        return
    for name, is_ours in engine.functions(FUNCTIONS, "sqlrec_").items():
        if is_ours:
            engine.drop("function" if engine.dialect == POSTGRES else "macro table", engine.qualified(name))
    if engine.dialect == DUCKDB:
        engine.drop("sequence", engine.qualified(HOME))
