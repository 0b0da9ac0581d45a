"""Questions about a user and an item: the prediction, and its parts or those of the score."""

from typing import Any

from sqlrec.answers import requests
from sqlrec.compiler import Scope, Subquery
from sqlrec.errors import StateError
from sqlrec.execution.predictions import in_order_asked
from sqlrec.execution.steps import Answer
from sqlrec.messages import counted, note
from sqlrec.models.model import Model
from sqlrec.schema.ids import spelling_hint


def predictions(model: Model, asked: str) -> Scope:
    if not model.method.predicts:
        raise StateError(
            f"{model.method.name} only ranks, and predicts no ratings. Ask with `sqlrec recommend`, or "
            f"fit --method blend on ratings."
        )
    build, [scope] = model.predicted(asked)
    scope = scope.bind(requested_predictions=in_order_asked(build.batch(), scope))
    for unknown in model.engine.fetch(scope.select("unknown_requests")):
        pairs, side = counted(unknown.pairs, "pair"), unknown.basis.removeprefix("unknown_")
        hint = spelling_hint(model.engine, side, unknown.example or "")
        note(
            f"The {model.fit.traits.unknown_ids} answers {pairs} with an unknown {side}, such as "
            f"{unknown.example!r}.{hint}"
        )
    return scope


def explanation(model: Model, user: Any, item: Any, of_score: bool) -> str:
    engine, of_score = model.engine, of_score or not model.method.predicts
    if of_score and model.method.reads_events:
        scope = model.scope().with_values(item_key=requests.item_key(model, item), offers_repeats=True)
        if not engine.count(scope.read("targets")):
            raise requests.unknown_id(model, "user", user)
        return scope.select("explained_score", target_pairs=Subquery(scope.select("wanted_pairs")))
    asked = requests.ids(engine, user=[user], item=[item])
    build = (model if of_score else model.predictor_alone()).build().bind("requests", asked)
    build.run([*model.method.predictor.holding(), Answer("requested_pairs", serves_as=["target_pairs"])])
    is_known = bool(build.count("target_pairs"))
    unknown = build.scope if is_known else predictions(model, asked)  # It notes which id that is.
    scope = (build.scope if of_score else unknown).with_values(offers_repeats=True, is_known=is_known)
    return scope.select("explained_score" if of_score else "explained_prediction")
