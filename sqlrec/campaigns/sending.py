"""Records a campaign's lists and delivers them, both or neither."""

from collections.abc import Callable
from contextlib import suppress

from sqlrec.answers.destinations import Destination
from sqlrec.engines import Engine
from sqlrec.errors import SqlrecError
from sqlrec.messages import note
from sqlrec.result import Result
from sqlrec.schema.records import EXPOSURES

# Without transactions, the record and the rows wait in two tables. Once a view names the rows' table,
# the call has taken place, and the next command that writes finishes what a kill cut short.
_ADDRESS, _RECORD, _ROWS = (f"sqlrec_outbox{part}" for part in ("", "_exposures", "_rows"))
_KEYS = "campaign, user_id"


def send(
    engine: Engine, exposures: str, select: str, deliver: Callable[[str], Result], into: str | None
) -> Result:
    """`into` is the name of a table in this database, if that is where `deliver` writes."""
    recorded = engine.qualified(EXPOSURES)
    if engine.dialect.transactional:
        with engine.transaction():
            engine.insert(recorded, f"select * from {exposures}")
            return deliver(select)
    if not into:
        return _record_and_deliver(engine, exposures, select, deliver)
    engine.create_table(engine.qualified(_RECORD), f"select * from {exposures}")
    engine.create_table(engine.qualified(_ROWS), select)
    engine.execute(
        f"create view {engine.qualified(_ADDRESS)} as select {engine.dialect.literal(into)} as name"
    )
    return _send_outbox(engine, deliver)


def finish_sending(engine: Engine) -> None:
    present = {} if engine.dialect.transactional else engine.relations()
    if _ADDRESS in present:
        name = engine.value(f"select name from {engine.qualified(_ADDRESS)}")
        try:
            _send_outbox(engine, lambda select: Destination(engine, name, replace=True).write(select))
            note(f"A campaign's command was cut short. Its lists are now recorded, and in {name}.")
        except SqlrecError as error:
            note(f"A campaign's command was cut short. It is undone, as {name} cannot be written.\n{error}")
    elif present.keys() & {_RECORD, _ROWS}:
        _empty_outbox(engine)


def _send_outbox(engine: Engine, deliver: Callable[[str], Result]) -> Result:
    try:
        rows = f"select * from {engine.qualified(_ROWS)}"
        delivered = _record_and_deliver(engine, engine.qualified(_RECORD), rows, deliver)
    except SqlrecError:
        with suppress(SqlrecError):
            _empty_outbox(engine)
        raise
    _empty_outbox(engine)
    return delivered


def _record_and_deliver(
    engine: Engine, exposures: str, select: str, deliver: Callable[[str], Result]
) -> Result:
    """The record goes first, so that no list is ever sent without one. Doing this twice does no harm."""
    recorded = engine.qualified(EXPOSURES)
    engine.replace_rows(recorded, f"select * from {exposures}", (exposures, _KEYS))
    try:
        return deliver(select)
    except SqlrecError:
        engine.replace_rows(recorded, None, (exposures, _KEYS))
        raise


def _empty_outbox(engine: Engine) -> None:
    for kind, name in (("view", _ADDRESS), ("table", _RECORD), ("table", _ROWS)):
        engine.drop(kind, engine.qualified(name))
