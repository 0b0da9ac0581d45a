"""`--from` and `--to`: dealings with another database. SQLAlchemy is slow to load, so it is imported late."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlrec.engines import Engine, types
from sqlrec.errors import InputError
from sqlrec.ingest.roles.samples import SAMPLED_ROWS
from sqlrec.result import Result
from sqlrec.schema.ids import SIDES, id_types
from sqlrec.schema.names import parts_of
from sqlrec.schema.origin import Origin, read_origin
from sqlrec.sources.protected import is_protected, name_in_use, refusal

_BATCH_ROWS = 20_000


def source_url(typed: str) -> str:
    from sqlrec.remote.secrets import stored_form

    return stored_form(typed)


def _spellings(name: str) -> list[list[str]]:
    """As schema.table, and else as one name, whatever it holds."""
    with suppress(InputError):
        return [parts_of(name), parts_of(name, fold=True), [name]]
    return [[name]]


def existing_table(url: str, name: str) -> tuple[list[str], dict[str, str]]:
    from sqlrec.remote.reading import header

    parts, columns = header(url, _spellings(name))
    return parts, dict.fromkeys(columns, "")


def sample(
    url: str, parts: list[str], header: list[str], counted: list[str]
) -> tuple[Sequence[Sequence[Any]], Sequence[int]]:
    from sqlrec.remote.reading import sampled

    return sampled(url, parts, header, counted, SAMPLED_ROWS)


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
        from sqlrec.remote import secrets
        from sqlrec.remote.writing import RemoteTable

        source, parts, whole = read_origin(engine), _spellings(name)[0], secrets.parsed(url, "--to")
        self._engine, self._name, self._table = engine, name, RemoteTable(secrets.with_secrets(whole), parts)
        if place := self._table.place:
            if place.name.startswith("sqlrec_") or is_protected(engine, place, asks_elsewhere=True):
                raise refusal(name)
            if not replace:
                raise name_in_use(name)
        self._id_types = {side: _kind(kind, "text id") for side, kind in id_types(engine).items()}
        products = {secrets.product(secrets.parsed(each, "--from")) for each in source.urls.values()}
        if secrets.product(whole) in products:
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
