"""A predictor and a ranker, with their settings: all that `fit` is told."""

import shlex
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from sqlrec.messages import note
from sqlrec.models.predictors import NoPredictor, Predictor
from sqlrec.models.rankers import RANKERS, Ease, Ranker
from sqlrec.models.ranking import RULES, Ranking
from sqlrec.settings import flag


@dataclass(frozen=True)
class Method:
    predictor: Predictor
    ranking: Ranking

    @property
    def predicts(self) -> bool:
        return not isinstance(self.predictor, NoPredictor)

    @property
    def name(self) -> str:
        return self.predictor.name if self.predicts else self.ranking.ranker

    @property
    def ranker(self) -> Ranker:
        """The one that was chosen, or else the predictor's usual one."""
        return RANKERS.get(self.ranking.ranker) or RANKERS[self.predictor.default_ranker]

    @property
    def ranker_for_choices(self) -> Ranker:
        """The same, where the ratings tell only who took what."""
        return RANKERS.get(self.ranking.ranker) or Ease()

    @property
    def reads_events(self) -> bool:
        return self.ranker.of_events or not self.predicts

    def settings(self) -> dict[str, Any]:
        own = asdict(self.predictor) if self.predicts else {}
        return {name: own[name] for name in ("user_reg", "item_reg") if own} | asdict(self.ranking) | own

    def changed_settings(self) -> dict[str, Any]:
        plain = Ranking(ranker="auto" if self.predicts else self.name)
        defaults = Method(type(self.predictor)(), plain).settings()
        return {name: value for name, value in self.settings().items() if value != defaults[name]}

    def written(self) -> str:
        """The name, and the options that differ from its defaults, as a command line has them."""
        words = [self.name]
        for name, given in self.changed_settings().items():
            for value in given if isinstance(given, tuple) else [given]:
                words += [
                    flag(name),
                    shlex.quote(value) if isinstance(value, str) else str(value).removesuffix(".0"),
                ]
        return " ".join(words)

    def can_answer_for(self, other: "Method") -> bool:
        """Whether a fit with these settings holds all that the other's answers need."""
        if (self.predictor.family or self.name) != (other.predictor.family or other.name):
            return False
        mine, theirs = self.settings(), other.settings()
        free = self.predictor.free_options(other.predictor)
        return all(mine[name] == theirs[name] for name in mine.keys() - free)

    def idle_options(self, ranker: Ranker | None = None, judging: bool = False) -> dict[str, str]:
        read = {
            *(ranker or self.ranker).options,
            *RULES,
            "ranker",
            "offer",
            *([] if judging and not (ranker or self.ranker).reads_words else ["item_features"]),
            "liked" if judging else "store_top",
        }
        if self.predictor.links_items:
            read |= {"ease_items", "min_overlap"}
        if self.predictor.sides():
            read.add("max_pair_work")
        if judging and self.reads_events:
            read |= {"horizon", "goal"}
        needs = {
            name: [each.name for each in RANKERS.values() if name in each.options]
            for name in Ranking.options().keys() - read
        }
        idle = {
            name: f"--ranker {' or '.join(rankers)}" if rankers else "`sqlrec fit`"
            for name, rankers in needs.items()
        }
        return idle | self.predictor.idle_options()

    def note_idle_options(
        self, given: Collection[str], ranker: Ranker | None = None, judging: bool = False
    ) -> None:
        idle, changed = self.idle_options(ranker, judging), self.changed_settings().keys() - {"store_top"}
        for name in self.settings():
            if name in idle and (name in given or name in changed):
                note(f"{flag(name)} does nothing here: it needs {idle[name]}.")
