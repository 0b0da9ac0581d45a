"""The report on three users: what they liked, what they are offered, and why."""

from typing import Any

from sqlrec import answers, requests
from sqlrec.messages import counted
from sqlrec.methods.model import Model
from sqlrec.report.markup import Markup, paragraph, side_by_side, table, tag, titled

_PLACES = 5


def section(model: Model) -> Markup:
    users = model.engine.fetch(model.scope().using("9_report").select("sample_users"))
    return titled(
        "Sample users",
        paragraph("A light, a typical and a heavy rater."),
        *(_user(model, row.user_id, row.n) for row in users),
    )


def _user(model: Model, user: Any, ratings: int) -> Markup:
    engine = model.engine
    scope = model.scope().using("9_report").bind(requests=requests.ids(engine, user_id=[user]))
    liked = [(row.title, f"{row.rating:g}") for row in engine.fetch(scope.select("favourites"))]
    offered = [
        (tag("span", row.title or row.item_id, tag("small", row.reason or "")), f"{row.prediction:.1f}")
        for row in engine.fetch(answers.lists(model, [user], _PLACES, False, None, None))
    ]
    return tag(
        "article",
        tag("h3", f"User {user}, with {counted(ratings, 'rating')}"),
        side_by_side(table(["Rated highest", "Rating"], liked), table(["Recommended", "Predicted"], offered)),
    )
