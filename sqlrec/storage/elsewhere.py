"""`--from` and `--to`: dealings with another database. SQLAlchemy is slow to load, so it is imported late."""

from contextlib import suppress
from dataclasses import replace

from sqlrec.engines import Engine, types
from sqlrec.errors import InputError, StateError
from sqlrec.result import Result
from sqlrec.storage.ids import SIDES, id_types
from sqlrec.storage.names import parts_of
from sqlrec.storage.origin import Origin, read_origin

_BATCH_ROWS = 20_000


def public_url(typed: str, option: str) -> str:
    from sqlrec.remote import connecting

    return connecting.public_url(typed, option)


def _spellings(name: str) -> list[list[str]]:
    """As schema.table, and else as one name, whatever it holds."""
    with suppress(InputError):
        return [parts_of(name), parts_of(name, fold=True), [name]]
    return [[name]]


def existing_table(url: str, name: str) -> tuple[list[str], dict[str, str]]:
    from sqlrec.remote.reading import header

    parts, columns = header(url, _spellings(name))
    return parts, dict.fromkeys(columns, "")


def located(source: Origin, url: str) -> Origin:
    from sqlrec.remote.reading import declared_types

    assert source.tables and source.columns
    log = next(iter(source.tables))
    ids = {side: source.columns[log][side] for side in SIDES if side in source.columns[log]}
    declared = declared_types(url, source.tables[log], list(ids.values()))
    kinds = {side: declared[column] for side, column in ids.items() if column in declared}
    return replace(source, urls=dict.fromkeys(source.tables, url), remote_id_types=kinds)


def copy_of(engine: Engine, source: Origin, name: str) -> str:
    from sqlrec.remote.reading import copied

    assert source.tables and source.columns
    columns = list(dict.fromkeys(source.columns[name].values()))
    copy = copied(engine, source.urls[name], source.tables[name], columns)
    if not engine.count(copy):
        raise InputError(f"{source.label(name)} has no rows. Nothing was changed.")
    return copy


class RemoteDestination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, url: str, name: str, replace: bool) -> None:
        from sqlrec.remote.connecting import same_database, same_product
        from sqlrec.remote.writing import RemoteTable

        source, parts, url = read_origin(engine), _spellings(name)[0], public_url(url, "--to")
        for each, linked in source.urls.items():
            if same_database(url, linked) and parts[-1].lower() == (source.tables or {})[each][-1].lower():
                raise StateError(f"sqlrec reads {name}, so --into cannot write there. Choose another name.")
        self._engine, self._name, self._table = engine, name, RemoteTable(url, parts, replace)
        self._id_types = {side: _kind(kind, "text id") for side, kind in id_types(engine).items()}
        if any(same_product(url, linked) for linked in source.urls.values()):
            self._id_types |= source.remote_id_types

    def write(self, select: str) -> Result:
        engine = self._engine
        rows = engine.scratch(select)
        kinds = {name: _kind(kind, "string") for name, kind in engine.columns(rows).items()}
        kinds |= {
            name: kind
            for side, kind in self._id_types.items()
            for name in kinds
            if name.endswith(f"{side}_id")
        }
        total = engine.count(rows)
        self._table.write(engine.batches(rows, _BATCH_ROWS), total, kinds)
        return Result(["table", "rows"], [[self._name, total]])


def _kind(engines_type: str, otherwise: str) -> str:
    if types.is_integer(engines_type):
        return "bigint"
    return "double" if types.is_float(engines_type) else otherwise
