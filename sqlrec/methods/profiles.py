"""The steps that every method starts with: totals, keys, the baseline, and normalised ratings."""

from collections.abc import Sequence

from sqlrec.errors import SettingsError, StateError
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import Rule

Scale = tuple[float, float]

_SWEEPS = 10


def checked_scale(scale: Sequence[float] | None) -> Scale | None:
    if scale is None:
        return None
    ends = [Rule(float).check("scale", end) for end in scale]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise SettingsError("--scale takes the lowest rating and then the highest, such as 1 5.")
    return ends[0], ends[1]


def build_profiles(build: Build, scale: Scale | None) -> None:
    build.estimate(lambda build: _totals(build, scale))
    keys = {name: build.scratch(name) for name in ("user_keys", "item_keys")}
    keys["keyed_ratings"] = build.scratch("keyed_ratings", build.scope.bind(**keys))
    build.estimate(lambda build: _regularisers(build, build.scope.bind(**keys)))

    # The last sweep's two halves are in item_profiles and user_profiles.
    scope = build.scope.bind(**keys)
    scope = scope.bind(user_biases=build.scratch("zero_biases", scope))
    for _ in range(_SWEEPS - 1):
        scope = scope.bind(user_biases=build.scratch("user_biases", scope))
    build.table("item_profiles", scope, indexes=["item_key", "item_id"])
    profile_users(build, build.scope.bind(user_keys=keys["user_keys"]))
    build.writer.discard(keys["keyed_ratings"])


def profile_users(build: Build, scope: Scope) -> None:
    """Build the two tables that hold users as the model sees them, for everyone in `training`."""
    scope = scope.alias(history="training")
    build.table("user_profiles", scope, indexes=["user_key", "user_id"])
    scope = scope.bind(user_profiles=build.tables["user_profiles"])
    build.table("scores", scope, indexes=["user_key", "item_key", "user_id"])


def _totals(build: Build, scale: Scale | None) -> dict[str, float]:
    totals = build.row("totals")
    if not totals["ratings"]:
        raise StateError("There are no ratings to fit. Add some with `sqlrec load` or `sqlrec link`.")
    if totals["low"] == totals["high"]:
        totals |= {"mean": totals["low"], "deviation": 0}
    if scale:
        totals["low"], totals["high"] = scale
    return totals | build.row("scale_step")


def _regularisers(build: Build, scope: Scope) -> dict[str, float]:
    values = scope.values
    if "user_reg" in values and "item_reg" in values:
        return {}
    from sqlrec.estimators.regression import regulariser

    return {
        f"{sums.side}_reg": regulariser(
            values["ratings"],
            values[f"{sums.side}s"],
            values["deviation"] ** 2,
            sums.between_squares,
            sums.squared_sizes,
        )
        for sums in build.engine.fetch(scope.select("variance_components"))
        if f"{sums.side}_reg" not in values
    }
