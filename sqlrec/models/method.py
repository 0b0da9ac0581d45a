"""A predictor and a ranker, with their settings: all that `fit` is told."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlrec.execution.build import Build, Parameters
from sqlrec.execution.steps import Estimate, Lists, Step, Table, Values
from sqlrec.messages import note
from sqlrec.models import events, profiles
from sqlrec.models.predictors import NoPredictor, Predictor
from sqlrec.models.rankers import RANKERS
from sqlrec.models.rankers.affinity import EASE_REG
from sqlrec.models.ranking import RULES, Ranking
from sqlrec.settings import flag

# Parameters are stored as doubles; SQL wants these as integers.
_COUNTS = ("ratings", "users", "items", "levels", "factors", "events", "event_users", "event_items")
# Typical ratings' worth of length that a whole-vector cosine adds to each vector.
_DAMPING = 5
# Past this many items, most pairs share one rater by chance, and storing them would swamp the model.
_LARGE_CATALOGUE = 20_000
# What the shared files read, unless a setting, the schema or a predictor says otherwise.
_USUAL: dict[str, Any] = {
    **{"centre": "baseline", "standardise": "none", "orientation": "user", "neutral": 0.5},
    **{"compared": "x", "projection": "cosine", "user_nearness": "cosine", "item_nearness": "cosine"},
    **{"user_alpha": None, "user_beta": None, "max_raters": 0, "unknown_ids": "baseline", "blind_margin": 0},
    **dict.fromkeys(("in_batch", "in_bulk", "in_view", "has_exclusions"), False),
    **{"latent": "none", "folding_in": False, "pools_anybody": False, "blind_scatter_margin": 0},
    **{"user_reg": 1.0, "item_reg": 1.0, "text_columns": [], "items_share_ids": True},
    "most_items": 2**23 - 1,  # What `weight_key` has room for.
    "least_similarity": 5e-13,  # Anything less rounds to 0 at 12 decimals.
}


@dataclass(frozen=True)
class Method:
    predictor: Predictor
    ranking: Ranking
    # The constants that come from the schema where it runs, such as the columns of `items`.
    facts: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def predicts(self) -> bool:
        return not isinstance(self.predictor, NoPredictor)

    @property
    def name(self) -> str:
        return self.predictor.name if self.predicts else self.ranking.ranker

    @property
    def by_events(self) -> bool:
        return RANKERS[self.ranker()].by_events

    @property
    def reads_events(self) -> bool:
        return self.by_events or not self.predicts

    def settings(self) -> dict[str, Any]:
        own = asdict(self.predictor) if self.predicts else {}
        return {name: own[name] for name in ("user_reg", "item_reg") if own} | asdict(self.ranking) | own

    def changed_settings(self) -> dict[str, Any]:
        plain = Ranking(ranker="auto" if self.predicts else self.name)
        defaults = Method(type(self.predictor)(), plain).settings()
        return {name: value for name, value in self.settings().items() if value != defaults[name]}

    def written(self) -> str:
        """The name, and the options that differ from its defaults, as a command line has them."""
        texts = {
            name: shlex.quote(value) if isinstance(value, str) else str(value).removesuffix(".0")
            for name, value in self.changed_settings().items()
        }
        return " ".join([self.name, *(f"{flag(name)} {text}" for name, text in texts.items())])

    def ranker(self, implicit: bool = False) -> str:
        automatic = "ease" if implicit else self.predictor.default_ranker
        return automatic if self.ranking.ranker == "auto" else self.ranking.ranker

    def fit(self, build: Build) -> None:
        """The later steps depend on what the first ones find."""
        build.run(self._first_steps())
        build.run(self.steps(build.scope.values)[len(self._first_steps()) :])

    def _first_steps(self) -> list[Step]:
        of_events = (
            [*events.event_steps(), *([] if self.predicts else [Table("feedback")])]
            if self.reads_events
            else []
        )
        estimates_regularisers = None in (self.predictor.user_reg, self.predictor.item_reg)
        return [
            *of_events,
            *profiles.profile_steps(estimates_regularisers, self.predicts),
            Estimate("pair_work"),
        ]

    def steps(self, values: Values) -> list[Step]:
        return [
            *self._first_steps(),
            Estimate("pair_costs", profiles.check),
            *([Table("user_panel")] if values["max_raters"] else []),
            *self.predictor.steps(values),
            *RANKERS[values["ranker"]].steps(values, self.predictor.links_items),
            *(events.companion_steps(values) if values["stores_companions"] else []),
            *events.reason_steps(values),
            Lists(),
        ]

    def constants(self, parameters: Parameters) -> dict[str, Any]:
        """Every $name, from the settings, the schema and the numbers fitted so far."""
        settings = self.settings()
        values: dict[str, Any] = _USUAL | {
            name: int(value) if name in _COUNTS else value for name, value in parameters.items()
        }
        values |= {name: value for name, value in settings.items() if value is not None} | dict(self.facts)
        values |= self.ranking.constants(values["text_columns"]) | events.constants(values)
        values |= {
            "predictor": self.predictor.family or self.predictor.name,
            "automatic": [name for name, value in settings.items() if value is None],
            "by_events": self.by_events,
            "predicts_aside": self.by_events and self.predicts,
            **dict.fromkeys(("reads_events", "stores_companions"), self.reads_events),
            "bars_pairs": self.reads_events or values["has_exclusions"],
            "counts_links": values.get(
                "counts_links", self.reads_events and RANKERS[self.ranker()].has_links
            ),
            "data_rows": max(values.get("ratings", 0), values.get("events", 0)),
        }
        if "deviation" in values:
            values |= self._scale_constants(values)
            values |= self.predictor.constants(values)
        return values

    def _scale_constants(self, values: Values) -> dict[str, Any]:
        unit, counts = values["deviation"] or 1.0, profiles.looks_like_counts(values)
        ranker = self.ranker(implicit := counts or not values["deviation"])
        liked = values.get(
            "liked", values["low"] if counts else profiles.usual_liked(values["low"], values["high"])
        )
        links_items = "min_overlap" in RANKERS[ranker].reads
        return {
            **{"unit": unit, "damping": _DAMPING * unit**2, "counts": counts, "implicit": implicit},
            **{
                "ranker": ranker,
                "liked": float(liked),
                "even_odds": liked - values["step"] / 2,
                "ease_reg": EASE_REG,
            },
            "min_overlap": values.get("min_overlap", 2 if values["items"] > _LARGE_CATALOGUE else 1),
            "compared_sides": {*self.predictor.sides(), *(["item"] if links_items else [])},
            # Predictions may be 0 but for rounding; a product with a chance is small without being noise.
            "resolution": unit if ranker == "prediction" else 1e-250,
        }

    def rows_per_user(self, values: Values, pairs: float) -> float:
        if values["by_events"]:
            history = values["events"] / max(values["event_users"], 1)
            return float(
                min(values["event_items"], 100 * history) if values["ranker"] == "next" else 2 * history
            )
        return self.predictor.rows_per_user(values, pairs)

    def can_answer_for(self, other: "Method") -> bool:
        """Whether a fit with these settings holds all that the other's answers need."""
        if (self.predictor.family or self.name) != (other.predictor.family or other.name):
            return False
        mine, theirs = self.settings(), other.settings()
        free = self.predictor.free_options(other.predictor)
        return all(mine[name] == theirs[name] for name in mine.keys() - free)

    def idle_options(self, ranker: str | None = None, judging: bool = False) -> dict[str, str]:
        read = {
            *RANKERS[ranker or self.ranker()].reads,
            *RULES,
            "ranker",
            "offer",
            "liked" if judging else "store_top",
        }
        if self.predictor.links_items:
            read |= {"ease_items", "min_overlap"}
        if self.predictor.sides():
            read.add("max_pair_work")
        if judging and self.reads_events:
            read |= {"horizon", "goal"}
        needs = {
            name: [each.name for each in RANKERS.values() if name in each.reads]
            for name in Ranking.options().keys() - read
        }
        idle = {
            name: f"--ranker {' or '.join(rankers)}" if rankers else "`sqlrec fit`"
            for name, rankers in needs.items()
        }
        return idle | self.predictor.idle_options()

    def note_idle_options(
        self, given: Collection[str], ranker: str | None = None, judging: bool = False
    ) -> None:
        idle, changed = self.idle_options(ranker, judging), self.changed_settings().keys() - {"store_top"}
        for name in self.settings():
            if name in idle and (name in given or name in changed):
                note(f"{flag(name)} does nothing here: it needs {idle[name]}.")
