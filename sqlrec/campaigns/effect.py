"""`effect`: what a campaign earned, as a table and in one sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Self

from sqlrec.campaigns.design import Campaign
from sqlrec.campaigns.measuring import MEASURES, Log, Moments
from sqlrec.campaigns.wording import figure, in_days
from sqlrec.estimators.experiments import Difference, chance_of_split, difference
from sqlrec.messages import counted, day_of
from sqlrec.result import Result, Row

_COLUMNS = ("measure", "treated", "control", "difference", "low", "high", "p_value")
_UNLIKELY_SPLIT = 0.001


@dataclass(frozen=True)
class Effect:
    campaign: Campaign
    log: Log
    sizes: Row
    # The last is the whole horizon. Any others are the way there.
    horizons: Sequence[float]
    course: Sequence[Moments]

    @classmethod
    def of(cls, log: Log, campaign: Campaign, horizons: Sequence[float]) -> Self:
        exposed = campaign.exposed(log.engine)
        return cls(campaign, log, log.sizes(exposed, horizons[-1]), horizons, log.moments(exposed, horizons))

    @property
    def headline(self) -> str:
        """One measure, chosen without looking at the results: the best of four would flatter."""
        return "amount" if "amount" in self.course[-1] else "events"

    def difference(self, measure: str, step: int = -1) -> Difference | None:
        arms = self.course[step].get(measure, {})
        # Two arms' lists differ, so what users took from them before depends on the arm.
        is_adjusted = not (measure == "listed_items" and self.campaign.against)
        return difference(arms["treated"], arms["control"], is_adjusted) if len(arms) == 2 else None

    def table(self) -> Result:
        rows = []
        for measure in MEASURES:
            arms, found = self.course[-1].get(measure, {}), self.difference(measure)
            means = (arms[name].mean_y if name in arms else None for name in ("treated", "control"))
            rows.append((measure, *means, *(astuple(found) if found else [None] * 4)))
        return Result(_COLUMNS, rows, self.verdict())

    def verdict(self) -> str:
        sizes, found, span = self.sizes, self.difference(self.headline), in_days(self.horizons[-1])
        if not self.campaign.holdout:
            return "The campaign has no control, so nothing can tell what it earned."
        if 2 * sizes.unfinished > sizes.treated + sizes.control:
            return f"It is too early to tell what the campaign earned: the data does not cover {span} yet."
        if not found or found.low is None or found.high is None or found.low == found.high:
            return (
                f"The campaign is too small to tell what it earned, with {counted(sizes.treated, 'user')} "
                f"treated, {sizes.control:,} in the control, and what little they did."
            )
        unit = "in amount" if self.headline == "amount" else "goal events"
        beside = f"the lists of {self.campaign.against}" if self.campaign.against else "sending nothing"
        total, low, high = (figure(each * sizes.treated) for each in (found.estimate, found.low, found.high))
        if found.low <= 0 <= found.high:
            return (
                f"The campaign is too small to tell whether it earned anything: over {span}, and compared "
                f"with {beside}, its effect lies between {low} and {high} {unit}."
            )
        return (
            f"Over {span}, and compared with {beside}, the campaign {'earned' if found.low > 0 else 'lost'} "
            f"about {total.lstrip('-')} {unit}, or {figure(abs(found.estimate))} for each of its "
            f"{sizes.treated:,} treated users (95% interval of the total: {low} to {high})."
        )

    def warnings(self) -> Iterator[str]:
        sizes, arrivals = self.sizes, self.log.arrivals
        users = sizes.treated + sizes.control
        if arrivals.latest is None:
            yield "No row of the data has a time up to now, so none can count for the campaign."
        elif sizes.unfinished:
            yield (
                f"The horizon of {in_days(self.horizons[-1])} has not passed for {sizes.unfinished:,} of the "
                f"{counted(users, 'user')}: the data ends on {day_of(arrivals.latest)}. It is too early for "
                "their figures to be final."
            )
        elif not any(arm.mean_x or arm.mean_y for arm in self.course[-1]["events"].values()):
            yield "None of its users has a goal event before or after the campaign. Check the log's ids."
        if arrivals.latest is not None and arrivals.earliest > sizes.first_start + self.horizons[-1] / 7:
            yield (
                f"The campaign began on {day_of(sizes.first_start)}, and the data only on "
                f"{day_of(arrivals.earliest)}. What users did in between is not counted."
            )
        if chance_of_split(sizes.control, users, self.campaign.holdout) < _UNLIKELY_SPLIT:
            yield (
                f"The arms' sizes do not match the share: the control has {sizes.control:,} of the "
                f"{counted(users, 'user')}, where --holdout {self.campaign.holdout:g} would give about "
                f"{self.campaign.holdout * users:,.0f}. If users were removed, or chosen by their arm, the "
                "comparison is unfair."
            )
