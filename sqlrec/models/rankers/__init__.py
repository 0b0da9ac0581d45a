"""Rankers order the items for a user. A new one is its SQL, a class, and a line here."""

from sqlrec.models.rankers.affinity import Cooccurrence, Ease
from sqlrec.models.rankers.base import Ranker
from sqlrec.models.rankers.next import Next
from sqlrec.models.rankers.plain import Again, Popular, Trending
from sqlrec.models.rankers.prediction import Prediction

__all__ = ["RANKERS", "Ease", "Next", "Prediction", "Ranker"]

RANKERS: dict[str, Ranker] = {
    each.name: each() for each in (Ease, Cooccurrence, Prediction, Next, Popular, Trending, Again)
}
