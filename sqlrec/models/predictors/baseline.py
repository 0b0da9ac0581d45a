"""The mean, plus the user's bias, plus the item's."""

from sqlrec.models.predictors.base import Predictor


class Baseline(Predictor):
    name = "baseline"


class NoPredictor(Predictor):
    """Stands in beside a ranker that is fitted alone. Its profiles hold who took what."""

    name = "none"
