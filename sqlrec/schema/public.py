"""The public relations. Their names, columns and types are a promise: columns are only ever appended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlrec.compiler import Scope
from sqlrec.engines import Writer
from sqlrec.errors import StateError
from sqlrec.models.fit import Fit

# A column's type and meaning. Ids have no stated type: they keep that of the ratings.
Column = tuple[str | None, str]


@dataclass(frozen=True)
class Relation:
    comment: str
    columns: Mapping[str, Column]
    # A schema may have a relation of its own by this name, and then goes without ours.
    gives_way: bool = False

    def column_comments(self) -> dict[str, str]:
        return {name: comment for name, (_, comment) in self.columns.items()}


_USER = {"user_id": (None, "The user")}
_ITEM = {"item_id": (None, "The item")}
_OTHER_USER = {"other_id": (None, "The other user")}
_TITLE = {"title": ("string", "The item's title, if known")}
_RANK = {"rank": ("bigint", "The place in the list, from 1")}
_PREDICTION = {"prediction": ("double", "The predicted rating, inside the scale")}
_BASIS = {"basis": ("string", "neighbours, factors or classes; baseline where there is no such evidence")}
_OVERLAP = {"overlap": ("bigint", "How many ratings the two have in common")}
_NEARNESS = {**_RANK, "similarity": ("double", "The method's similarity; larger is nearer"), **_OVERLAP}
_SCORE = {"score": ("double", "What the list is sorted by")}
_LIST = {**_USER, **_RANK, **_ITEM, **_TITLE, **_SCORE, **_PREDICTION, **_BASIS}
_LIST |= {
    "via_item_id": (None, "The user's item that the reason cites, if any"),
    "reason": ("string", "Why it is listed, in words for the user"),
}
_RATING = {"rating": ("double", "The user's rating")}
_RATED = {**_USER, **_ITEM, **_RATING, "rated_at": ("timestamp", "When, in UTC; NULL if not known")}
_FACTOR = {
    "factor": ("int", "Which factor, from 1"),
    "value": ("double", "The factors predict the mean, both biases, and the sum of the values' products"),
    "bias": ("double", "The same in each of the vector's rows"),
}
_NUMBER = {"name": ("string", "Which number"), "value": ("double", "Its value")}

DATA = {
    "ratings": Relation("The ratings. A pair may stand more than once", _RATED),
    "current_ratings": Relation("The latest usable rating of each pair", _RATED),
    "events": Relation(
        "One row for each thing that happened. Only item_id is required",
        {
            **_USER,
            **_ITEM,
            "occurred_at": ("timestamp", "When, in UTC; NULL if not known"),
            "kind": ("string", "Such as view or purchase"),
            "quantity": ("double", "How many; 0 or less is a return"),
            "basket_id": ("string", "The order or basket that it was part of"),
            "amount": ("double", "The money of the whole line; negative for a return"),
            "event_id": ("string", "The line's own id. A later row with this id replaces it"),
            "row_mark": ("string", "A hash of its file's other columns, by which a later load knows it"),
        },
    ),
    "items": Relation("Titles, and any other columns about items", {**_ITEM, **_TITLE}),
    "users": Relation("What is known of users, such as their store or age band", _USER),
}
# The relations that describe one side's ids, in any columns.
DESCRIBED = {"items": "item", "users": "user"}

MODEL = {
    "tastes": Relation(
        "Each fitted rating as a z-score and a taste",
        {
            **_USER,
            **_ITEM,
            "z": ("double", "Deviations above the user's mean rating"),
            "taste": ("int", "1 like, 0 neutral, -1 dislike"),
        },
    ),
    "co_ratings": Relation(
        "Two users' ratings of one item. Filter on user_id",
        {**_USER, **_OTHER_USER, **_ITEM, **_RATING, "other_rating": ("double", "The other user's rating")},
    ),
    "concordance": Relation(
        "How often two users' tastes agree. Filter on user_id",
        {
            **_USER,
            **_OTHER_USER,
            **_OVERLAP,
            "concordant": ("bigint", "How many of those show the same taste"),
            "ratio": ("double", "concordant / overlap"),
            "ebcr": ("double", "The ratio shrunk by the prior; NULL unless one was fitted on users"),
        },
    ),
    "user_neighbours": Relation(
        "Each user's nearest. Filter on user_id", {**_USER, **_OTHER_USER, **_NEARNESS}
    ),
    "item_neighbours": Relation(
        "Each item's nearest. Filter on item_id", {**_ITEM, "other_id": (None, "The other item"), **_NEARNESS}
    ),
    "predictions": Relation(
        "A predicted rating for every user and fitted item. Filter on user_id",
        {
            **_USER,
            **_ITEM,
            **_PREDICTION,
            "low": ("double", "The lower end of the 80% interval, if the method has one"),
            "high": ("double", "The upper end of the 80% interval, if the method has one"),
            "support": ("bigint", "How many ratings were pooled"),
            **_BASIS,
            "rating": ("double", "The user's own rating, or NULL"),
        },
    ),
    "recommendations": Relation("Each user's unrated items, best first. Filter on user_id and rank", _LIST),
    "top_recommendations": Relation("The lists that fit --store-top keeps, for joins and dashboards", _LIST),
    "popular_items": Relation(
        "The items with most users, for a visitor with no ratings",
        {**_RANK, **_ITEM, **_TITLE, "score": ("double", "How many users rated the item")},
    ),
    "trending_items": Relation(
        "The items with most events just now",
        {**_RANK, **_ITEM, **_TITLE, "score": ("double", "Its events, each counting for less as it ages")},
        gives_way=True,
    ),
    "items_together": Relation(
        "What shares a basket with each item. Filter on item_id",
        {
            **_ITEM,
            **_RANK,
            "other_id": (None, "The other item"),
            "title": ("string", "The other item's title, if known"),
            "baskets": ("bigint", "How many baskets hold both"),
            "confidence": ("double", "Their share of the first item's baskets"),
            "lift": ("double", "The confidence, over the other item's share of all baskets"),
        },
        gives_way=True,
    ),
    "item_substitutes": Relation(
        "What to offer when each item is out of stock. Filter on item_id",
        {
            **_ITEM,
            **_RANK,
            "other_id": (None, "The other item"),
            "title": ("string", "The other item's title, if known"),
            "similarity": ("double", "How well it stands in, from 0 to 1"),
        },
        gives_way=True,
    ),
    "explanations": Relation(
        "The parts of each prediction. Filter on user_id",
        {
            **_USER,
            **_ITEM,
            "source": (
                "string",
                "baseline, similar_user, similar_item, similar_both, factors, classes or cluster",
            ),
            "via_user_id": (None, "The similar user whose rating this is, if any"),
            "via_item_id": (None, "The similar item whose rating this is, if any"),
            "contribution": ("double", "A pair's contributions add up to its prediction before clipping"),
        },
    ),
    "reasons": Relation(
        "The user's items behind each ranking score. Filter on user_id",
        {
            **_USER,
            **_ITEM,
            "via_item_id": (None, "An item that the user rated"),
            "contribution": ("double", "What it adds to the score; under next, to its logarithm"),
            "signal": ("string", "The kind of link, or another signal; or the trees, or the calibration"),
        },
    ),
    "user_factors": Relation(
        "Each user's fitted vector, if the method has factors", {**_USER, **_FACTOR}, gives_way=True
    ),
    "item_factors": Relation(
        "Each item's fitted vector, if the method has factors", {**_ITEM, **_FACTOR}, gives_way=True
    ),
    "parameters": Relation("The fitted numbers", _NUMBER),
    "fit_history": Relation(
        "Each estimator's way to its result",
        {"estimator": ("string", "Which estimator"), "iteration": ("int", "From 0, the start"), **_NUMBER},
    ),
    "model": Relation(
        "The live model",
        {
            "fit_id": ("bigint", "Grows with each fit"),
            "method": ("string", "The method's name"),
            "settings": ("string", "Its options, as JSON"),
            "fitted_at": ("timestamp", "When it was fitted, in UTC"),
            "refreshed_at": ("timestamp", "When it was last refreshed, in UTC, or NULL"),
            "sqlrec_version": ("string", "The release that fitted it"),
        },
    ),
}

# They outlive the model. A schema may have a relation of its own by such a name, and then goes without ours.
RECORDS = {
    "fits": Relation(
        "One row for each fit that was ever published",
        {
            "fit_id": MODEL["model"].columns["fit_id"],
            "is_live": ("boolean", "Whether the views answer from it now"),
            **{name: MODEL["model"].columns[name] for name in ("method", "settings", "fitted_at")},
            "interactions": ("bigint", "How many events and ratings it read"),
            "users": ("bigint", "How many users those name"),
            "items": ("bigint", "How many items those name"),
            "latest_event": ("timestamp", "The time of the last of those, in UTC"),
            "quality": ("double", "On held-out data: nDCG@10 under next, or else RMSE under blend"),
        },
    ),
    "exposures": Relation(
        "The lists that each campaign gave its users, or held back from them",
        {
            "campaign": ("string", "The campaign's name"),
            **_USER,
            "arm": ("string", "treated or control"),
            **_RANK,
            **_ITEM,
            **_SCORE,
            "fit_id": ("bigint", "The fit that made the list"),
            "shown_at": ("timestamp", "When the user joined the campaign, in UTC"),
        },
    ),
}
PUBLIC = DATA | MODEL | RECORDS


# The views that compute their answers from the asking user's current data.
_LIVE = ("predictions", "recommendations", "explanations", "reasons")
# These are empty unless the predictor says that it fills them.
_OF_PREDICTORS = ("predictions", "explanations", "user_factors", "item_factors")


def model_selects(fit: Fit, scope: Scope) -> dict[str, str]:
    """The query of each of the model's views."""
    scope, filled = scope.with_values(in_view=True), fit.method.predictor.relations(fit)
    logs = ["ratings", *["events"] * fit.method.reads_events, *["users"] * fit.ranker.of_events]
    selects = {}
    for name in MODEL:
        if name in _OF_PREDICTORS and name not in filled:
            selects[name] = _empty(name, scope)
        elif name in _LIVE and scope.dialect.has_lateral_joins:
            selects[name] = _user_by_user(name, scope, logs)
        else:
            selects[name] = public_select(name, scope)
    return selects


def public_select(name: str, scope: Scope) -> str:
    return f"select {', '.join(_typed(name, scope))}\nfrom {scope.read(name)}"


def _typed(name: str, scope: Scope, is_null: bool = False) -> list[str]:
    """Types are stated, since PostgreSQL replaces a view under its dependants only if they stay the same."""
    columns = []
    for column, (kind, _) in PUBLIC[name].columns.items():
        value = (
            ("null" if kind else "user_id" if "user" in column else "item_id")
            if is_null
            else f"{name}.{column}"
        )
        columns.append(
            f"cast({value} as {scope.dialect.type(kind)}) as {column}" if kind else f"{value} as {column}"
        )
    return columns


def _empty(name: str, scope: Scope) -> str:
    keys = f"{scope.read('user_keys')} cross join {scope.read('catalogue')}"
    return f"select {', '.join(_typed(name, scope, is_null=True))}\nfrom {keys} where false"


def _user_by_user(name: str, scope: Scope, logs: Sequence[str]) -> str:
    """Any filter or join on user_id then picks whose work is done."""
    theirs, named = scope, " union all ".join(f"select user_id from {scope.read(log)}" for log in logs)
    for log in logs:  # DuckDB would see through a plain equality, and go back to doing everybody's.
        theirs = theirs.narrowed(log, "user_id = coalesce(asked.user_id, asked.user_id)", is_small=True)
    columns = ", ".join(["asked.user_id", *_typed(name, scope)[1:]])
    asked = f"(select distinct user_id from ({named}) as named) as asked"
    return f"select {columns}\nfrom {asked}, lateral {theirs.read(name)}"


def create_view(writer: Writer, name: str, select: str) -> None:
    relation = PUBLIC[name]
    writer.create_view(writer.qualified(name), select, relation.comment, relation.column_comments())


def name_taken(writer: Writer, name: str) -> StateError:
    return StateError(
        f"{writer.schema}.{name} exists, and sqlrec did not create it, so it is left alone. "
        "Choose another --schema, or rename it."
    )
