"""Rankers order the items for a user, and may use a predictor."""

from sqlrec.models.rankers.affinity import Cooccurrence, Ease
from sqlrec.models.rankers.base import Ranker
from sqlrec.models.rankers.next import Next
from sqlrec.models.rankers.plain import Again, Popular, Trending

__all__ = ["RANKERS", "Ranker"]

RANKERS = {
    each.name: each for each in (Ease(), Cooccurrence(), Ranker(), Next(), Popular(), Trending(), Again())
}
