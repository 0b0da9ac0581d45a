"""Top-N lists for a batch of users: the same rows as `recommendations`, for less work."""

from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.scope import Scope, Source

_SHORTLISTED_PER_PLACE = 8


def listing(scope: Scope, n: int, include_rated: bool = False, offered: Source | None = None) -> Scope:
    scope = scope.using("6_ranking/lists").with_values(n=n, include_rated=include_rated)
    return scope.bind(offered=offered) if offered else scope


def top_lists(batch: Batch, scope: Scope) -> str:
    """A scratch table of each asker's list, in a `listing` scope.

    Predictions are the costly part of a score. So a shortlist by affinity is scored first, and all
    items only for the users whose list that leaves in doubt.
    """
    if scope.values["ranker"] == "prediction":
        return batch.collect("top_ranked", scope)

    short = scope.with_values(shortlist=_SHORTLISTED_PER_PLACE * scope.values["n"] + 20)
    shortlist = batch.collect("shortlist", short)
    short = short.bind(shortlist=shortlist, wanted=shortlist, affinities=shortlist)
    lists = batch.collect("top_ranked", short)
    short = short.bind(top_ranked=lists)
    unsettled = batch.scratch("unsettled", short)
    if not batch.engine.count(unsettled):
        return lists
    rest = batch.of(unsettled)
    full_lists = rest.collect("top_ranked", rest.adopt(scope))
    return batch.scratch("settled_lists", short.bind(unsettled=unsettled, full_lists=full_lists))
