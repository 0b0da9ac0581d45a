"""How large an effect a campaign could show, judged from what its users did just before it."""

from datetime import UTC, datetime

from sqlrec.campaigns.design import Campaign
from sqlrec.campaigns.measuring import USUAL_HORIZON, Log
from sqlrec.campaigns.wording import figure, in_days
from sqlrec.compiler import Subquery
from sqlrec.estimators.experiments import Arm, least_detectable
from sqlrec.messages import DAY, counted, note
from sqlrec.models.model import Model
from sqlrec.models.ranking import seconds_in

_WIDEST_SHARE = 0.25  # The variance of a share of one half.


def outlook(model: Model, campaign: Campaign, new_exposures: str, at: datetime) -> str:
    log, horizon = Log.of(model.engine, model), seconds_in(USUAL_HORIZON)
    shown, latest = at.replace(tzinfo=UTC).timestamp(), log.arrivals.latest or 0
    if latest > shown + DAY:
        note("The data goes on past --at, so these lists know what happened after the campaign began.")
    exposed = Subquery(f"{campaign.exposed(log.engine).sql} union all select * from {new_exposures}")
    sizes = log.sizes(exposed, horizon)
    opening = (
        f"The campaign {campaign.name!r} has {counted(sizes.treated, 'treated user')}, "
        f"and {sizes.control:,} in the control."
    )
    unknown = (Arm(users, variance_y=_WIDEST_SHARE) for users in (sizes.treated, sizes.control))
    if min(sizes.treated, sizes.control) < 2 or (at_worst := least_detectable(*unknown)) >= 1:
        advice = "so few users" if campaign.holdout else "no --holdout"
        return f"{opening} With {advice}, it cannot show any effect."
    start = min(shown, latest + 1) - horizon
    [trial] = log.moments(exposed, [horizon], start)
    effects = {measure: least_detectable(*arms.values()) for measure, arms in trial.items()}
    parts = [f"{100 * (effects['buyers'] or at_worst):.1f} points in the share who buy"]
    if effects.get("amount"):
        arms = trial["amount"].values()
        usual = sum(arm.users * arm.mean_y for arm in arms) / (sizes.treated + sizes.control)
        parts.insert(
            0, f"{figure(effects['amount'])} in amount per user (they usually spend {figure(usual)})"
        )
    return (
        f"{opening}\nOver {in_days(horizon)}, the smallest effect that so many users are likely to show is "
        f"about {', or '.join(parts)}."
    )
