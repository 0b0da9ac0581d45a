"""Predictors say how a user would rate an item. A new one is its SQL files, a module, and a line here."""

from sqlrec.models.predictors.base import Predictor
from sqlrec.models.predictors.baseline import Baseline, NoPredictor
from sqlrec.models.predictors.blend import Blend
from sqlrec.models.predictors.classes import Aspect, FlexibleMixture
from sqlrec.models.predictors.clusters import Cbcf, Scbpcc
from sqlrec.models.predictors.diagnosis import Diagnosis
from sqlrec.models.predictors.factors import Svd, SvdPlusPlus
from sqlrec.models.predictors.fusion import Fusion
from sqlrec.models.predictors.knn import Ebcr, Knn
from sqlrec.models.predictors.relevance import ItemRelevance, Unified, UserRelevance

__all__ = ["PREDICTORS", "NoPredictor", "Predictor"]

PREDICTORS: list[type[Predictor]] = [
    Blend,
    Baseline,
    Knn,
    Ebcr,
    UserRelevance,
    ItemRelevance,
    Unified,
    Fusion,
    Svd,
    SvdPlusPlus,
    Aspect,
    FlexibleMixture,
    Cbcf,
    Scbpcc,
    Diagnosis,
]
