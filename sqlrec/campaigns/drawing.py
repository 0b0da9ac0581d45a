"""Puts the users of some lists into arms, and finds what is to be recorded and what is to be sent."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlrec.campaigns import second_arm
from sqlrec.campaigns.design import Call, Campaign
from sqlrec.campaigns.offers import Offer
from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine, types
from sqlrec.errors import InputError, SettingsError
from sqlrec.messages import counted, note
from sqlrec.models.model import Model
from sqlrec.schema.fits import StoredModel
from sqlrec.schema.ids import converted_id
from sqlrec.schema.records import EXPOSURES


@dataclass(frozen=True)
class Draw:
    new_exposures: str  # A table.
    sent: str  # A query.


def drawn(model: StoredModel, campaign: Campaign, call: Call, offer_of: Callable[[Model], Offer]) -> Draw:
    other = second_arm.model_named(model, campaign.against) if campaign.against else None
    engine, offer = model.engine, offer_of(model)
    scope = Scope(engine.dialect).bind(own_lists=offer.lists, exposed=campaign.exposed(engine))
    scope = scope.with_values(
        campaign=campaign.name,
        holdout=float(campaign.holdout),
        against=campaign.against,
        has_second_arm=bool(campaign.against),
        fit_id=model.fit_id,
        shown_at=call.at,
    )
    scope = scope.bind(arms=(arms := engine.prepared(scope.select("arms"))))
    if other:
        lists = offer.other_lists(other, engine.prepared(scope.select("control_users")))
        scope = scope.bind(other_lists=lists).with_values(other_fit_id=other.fit_id)
    new = engine.prepared(_in_stored_types(engine, scope, offer.lists).select("new_exposures"))

    listed, joining = engine.count(arms), engine.count_distinct(new, "user_id")
    sending = new if joining else Subquery(scope.select("same_day_exposures"))
    if joining < listed:
        if joining:
            outcome = "They are left out. Run this again for the rows of all who joined on this day"
        elif engine.has_rows(scope.read("same_day_exposures")):
            outcome = "Those who joined on this day get their recorded lists again"
        else:
            _require_not_before_its_start(engine, campaign, call)
            outcome = "None of them joined on this day, so there are no rows. A new mailing needs a new name"
        note(f"The campaign has {counted(listed - joining, 'user')} of these already. {outcome}.")
    columns = ", ".join(offer.columns + (offer.more_columns if other else []))
    sent = scope.bind(sending=sending).read("sent_lists")
    return Draw(new, f"select {columns} from {sent} order by {offer.order}")


def _require_not_before_its_start(engine: Engine, campaign: Campaign, call: Call) -> None:
    """Such a call means to correct the date, and would only empty the mailing's table."""
    [record] = engine.fetch(Scope(engine.dialect).select("campaigns", recorded=campaign.exposed(engine)))
    if call.at.date() < (first_day := record.began_at.date()):
        raise SettingsError(
            f"The campaign {campaign.name!r} began on {first_day}, and its date cannot change. "
            "Nothing was written.\nFor a campaign on an earlier day, choose another name."
        )


def _in_stored_types(engine: Engine, scope: Scope, lists: str) -> Scope:
    stored, given = engine.columns(engine.qualified(EXPOSURES)), engine.columns(lists)
    user = f"cast(user_text as {stored['user_id']})"
    if types.family(stored["user_id"]) != types.family(given["user_id"]):
        converted = engine.dialect.as_text(converted_id(engine, "user_text", stored["user_id"]))
        unfit = f"select user_text from {scope.read('arms')} where {converted} is distinct from user_text"
        for (text,) in engine.fetch(f"{unfit} limit 1"):
            raise InputError(
                f"The users' ids are of type {stored['user_id']}, and {text!r} is not. Nothing was recorded."
            )
    casts = {name: f"cast({name} as {stored[name]})" for name in ("item_id", "via_item_id")}
    casts["user_id"] = user
    return scope.with_values(**{f"stored_{name}": lambda _, cast=cast: cast for name, cast in casts.items()})
