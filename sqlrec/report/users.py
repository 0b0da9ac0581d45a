"""The report on three users: what they liked, what they are offered, and why. No id is shown."""

from typing import Any

from sqlrec.answers import listing, requests
from sqlrec.messages import counted
from sqlrec.models.model import Model
from sqlrec.report.markup import Markup, paragraph, side_by_side, table, tag, titled
from sqlrec.schema.ids import among

_PLACES = 5


def section(model: Model) -> Markup:
    users = model.engine.fetch(model.scope().select("sample_users"))
    return titled(
        "Sample users",
        paragraph("A light, a typical and a heavy user."),
        *(_user(model, row.user_id, f"Customer {number}", row.n) for number, row in enumerate(users, 1)),
    )


def _user(model: Model, user: Any, alias: str, ratings: int) -> Markup:
    engine = model.engine
    asked = requests.named_users(engine, [user])
    if model.method.predicts:
        own = engine.fetch(model.scope().select("favourites", requests=asked))
        history = table(["Rated highest", "Rating"], [(row.title, f"{row.rating:g}") for row in own])
    else:
        theirs = model.narrowed(among(engine, "user", [user]))
        history = table(["Taken last", "Times"], engine.fetch(theirs.scope().select("latest_items")))
    offered = [
        (
            tag("span", row.title or row.item_id, tag("small", row.reason)),
            f"{row.score:.3g}" if row.prediction is None else f"{row.prediction:.1f}",
        )
        for row in engine.fetch(listing.for_users(model, asked, _PLACES))
    ]
    return tag(
        "article",
        tag("h3", f"{alias}, with {counted(ratings, 'rating' if model.method.predicts else 'item')}"),
        side_by_side(
            history, table(["Recommended", "Predicted" if model.method.predicts else "Score"], offered)
        ),
    )
