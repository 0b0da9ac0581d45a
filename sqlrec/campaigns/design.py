"""A campaign's name and arms, as a command gives them and as they were recorded."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Any, Self

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import SettingsError, StateError
from sqlrec.schema.records import EXPOSURES
from sqlrec.settings import Option

_MOST_NAMED = 20
_EVEN_SPLIT = 0.5


@dataclass(frozen=True)
class Campaign:
    name: str
    # The control's share of the users.
    holdout: float = 0
    # Where the control's lists come from, if it gets any.
    against: str | None = None

    def exposed(self, engine: Engine) -> Subquery:
        named = engine.dialect.literal(self.name)
        return Subquery(f"select * from {engine.qualified(EXPOSURES)} where campaign = {named}")

    def written(self) -> str:
        arms = f"--holdout {self.holdout:g}" if self.holdout else "no holdout"
        return f"{arms} --against {self.against}" if self.against else arms


@dataclass(frozen=True)
class Call:
    """The options of one command. What it leaves out is as the campaign began."""

    name: str
    holdout: float | None
    against: str | None
    at: datetime

    @classmethod
    def of(cls, name: Any, holdout: Any, against: Any, at: Any) -> Self | None:
        if name is None:
            if any(each is not None for each in (holdout, against, at)):
                raise SettingsError(
                    "--holdout, --against and --at belong to a campaign. Name it with --campaign."
                )
            return None
        against = None if against is None else Option(str).check("against", against)
        return cls(checked_name(name), None if holdout is None else _share(holdout), against, _moment(at))

    def campaign(self, engine: Engine) -> Campaign:
        given = {name: value for name in ("holdout", "against") if (value := getattr(self, name)) is not None}
        stored = recorded(engine).get(self.name)
        wanted = replace(stored or Campaign(self.name, _EVEN_SPLIT if self.against else 0), **given)
        if stored and wanted != stored:
            raise SettingsError(
                f"The campaign {self.name!r} began with {stored.written()}, and its arms cannot change. "
                "Nothing was recorded.\nLeave out --holdout and --against, or choose another name."
            )
        if wanted.against and not wanted.holdout:
            raise SettingsError("With --holdout 0, nobody would get the lists that --against names.")
        return wanted


def checked_name(name: Any) -> str:
    if not (text := str(name)).strip() or not text.isprintable():
        raise SettingsError(f"A campaign's name must be text that can be printed; not {text!r}.")
    return text


def _share(holdout: Any) -> float:
    try:
        share = float(holdout)
    except (TypeError, ValueError):
        share = -1
    if not 0 <= share < 1:
        raise SettingsError(
            f"--holdout is the control's share of the users, such as 0.1; not {holdout!r}. "
            "It must be under 1, so that somebody is treated."
        )
    return share


def _moment(at: Any) -> datetime:
    """In UTC, with no zone, as all stored times are."""
    try:
        written = at.isoformat() if isinstance(at, date) else str(at).strip()
        moment = datetime.now(UTC) if at is None else datetime.fromisoformat(written)
    except ValueError:
        raise SettingsError(
            f"--at takes a time such as 2025-07-01 or '2025-07-01 09:30'; not {at!r}."
        ) from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def recorded(engine: Engine) -> dict[str, Campaign]:
    """By their names, the latest first."""
    rows = engine.fetch(Scope(engine.dialect).select("campaigns", recorded=engine.qualified(EXPOSURES)))
    return {row.campaign: Campaign(row.campaign, row.holdout, row.against) for row in rows}


def require_campaign(engine: Engine, name: str) -> Campaign:
    if name in (known := recorded(engine)):
        return known[name]
    listed = ", ".join(map(repr, list(known)[:_MOST_NAMED]))
    advice = f"The latest are: {listed}." if known else "Start one with `sqlrec recommend --campaign NAME`."
    raise StateError(f"There is no campaign {name!r} in the schema {engine.schema}. {advice}")
