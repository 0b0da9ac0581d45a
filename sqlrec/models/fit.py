"""A method, with what is known so far of its schema and its data."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sqlrec.execution.steps import Alias, Answer, Constants, Held, Let, Redo, Step, Table, Targets
from sqlrec.facts import Facts, Pairs, SchemaFacts

if TYPE_CHECKING:
    from sqlrec.models.method import Method
    from sqlrec.models.predictors.base import Traits
    from sqlrec.models.rankers import Ranker

# Past this many items, most pairs share one rater by chance, and storing them would swamp the model.
_LARGE_CATALOGUE = 20_000
_DEEPER = 12
_READINGS = ("purchases_are_goal", "all_purchases", "repeats_are_usual")


class Offer(NamedTuple):
    """Whether a list may hold what is new to its user, and what they have had."""

    new: bool
    had: bool
    in_words: str


OFFERS = {
    "new": Offer(True, False, "hold only what is new to a user"),
    "any": Offer(True, True, "may hold what a user has had"),
    "again": Offer(False, True, "hold only what a user has had"),
}


@dataclass(frozen=True)
class Fit:
    method: "Method"
    schema: SchemaFacts = field(default_factory=SchemaFacts)
    # The rows of `parameters`. `facts`, and each predictor's own `Numbers`, give them their types.
    parameters: Mapping[str, float] = field(default_factory=dict)

    def knowing(self, numbers: Mapping[str, float]) -> Self:
        doubles = {name: float(value) for name, value in numbers.items()}
        return replace(self, parameters={**self.parameters, **doubles})

    def ranked(self, **options: Any) -> Self:
        """The same fit, under other options of its lists."""
        return replace(self, method=replace(self.method, ranking=replace(self.method.ranking, **options)))

    def excluding(self, exclusions: Sequence[Pairs]) -> Self:
        return replace(self, schema=replace(self.schema, exclusions=exclusions))

    def for_a_basket(self, offer: str | None = None) -> Self:
        """Without the rules that depend on who asks. The basket's items count as had, and are left out."""
        anywhere = [replace(each, keys={}) for each in self.schema.ranges]
        fit = replace(self, schema=replace(self.schema, exclusions=(), ranges=anywhere))
        return fit if self.ranker.offers_only_repeats else fit.ranked(offer=offer or "new")

    def unfitted(self) -> Self:
        """With only what is decided from the whole log before a fit."""
        return replace(self, parameters={name: n for name, n in self.parameters.items() if name in _READINGS})

    def weight(self, name: str) -> float:
        """One that was never fitted is 0."""
        return self.parameters.get(name, 0.0)

    @cached_property
    def facts(self) -> Facts:
        return Facts.among(self.parameters)

    @cached_property
    def traits(self) -> "Traits":
        """An option of the same name overrides a trait."""
        traits, settings = self.method.predictor.traits(self), self.method.settings()
        given = {name: settings[name] for name in asdict(traits) if settings.get(name) is not None}
        return replace(traits, **given)

    @property
    def ranker(self) -> "Ranker":
        return self.method.ranker_for_choices if self.is_implicit else self.method.ranker

    @property
    def unit(self) -> float:
        return self.facts.deviation or 1.0

    @property
    def has_counts(self) -> bool:
        return self.method.ranking.liked is None and self.facts.look_like_counts

    @property
    def is_implicit(self) -> bool:
        """Whether the ratings tell only who took what."""
        return self.has_counts or not self.facts.deviation

    @property
    def liked(self) -> float:
        usual = self.facts.low if self.has_counts else self.facts.usual_liked
        return usual if self.method.ranking.liked is None else self.method.ranking.liked

    @property
    def offer(self) -> str:
        has_repeats = self.ranker.offers_only_repeats or self.facts.has_usual_repeats
        return self.method.ranking.offer or ("any" if has_repeats else "new")

    @property
    def offered(self) -> Offer:
        return OFFERS[self.offer]

    @property
    def min_overlap(self) -> int:
        return self.method.ranking.min_overlap or (2 if self.facts.items > _LARGE_CATALOGUE else 1)

    @property
    def has_panel(self) -> bool:
        return self.traits.max_raters > 0

    @property
    def bars_pairs(self) -> bool:
        return self.method.reads_events or bool(self.schema.exclusions)

    @property
    def has_words(self) -> bool:
        return self.ranker.reads_words or self.schema.has_items

    @property
    def _is_near_by_takers(self) -> bool:
        """Whether a predictor's own neighbours give way, since its ratings tell only who took what."""
        return self.is_implicit and self.method.predicts

    @property
    def keeps_neighbours(self) -> bool:
        """Whether `item_links` holds a few for each item."""
        keeps_few = self.traits.item_nearness == "links" and not self.traits.compared_when_asked
        return keeps_few and not self._is_near_by_takers

    @property
    def has_ranges(self) -> bool:
        return any(each.keys for each in self.schema.ranges)

    @cached_property
    def constants(self) -> Constants:
        """Every $name that holds for the whole fit."""
        method, traits, predictor = self.method, self.traits, self.method.predictor
        nearness = (
            dict.fromkeys(("user_nearness", "item_nearness"), "takers") if self._is_near_by_takers else {}
        )
        return {
            **asdict(self.facts),
            **asdict(predictor.numbers.among(self.parameters)),
            **{name: value for name, value in method.settings().items() if value is not None},
            **asdict(traits) | nearness,
            **method.ranking.constants(self.schema),
            # Only the files' headers read these four.
            "predictor": predictor.family or predictor.name,
            "ranker": self.ranker.name,
            "of_events": self.ranker.of_events,
            "reads_events": method.reads_events,
            **dict.fromkeys(("in_batch", "in_bulk", "in_view", "for_one", "folding_in"), False),
            "parameters": self.parameters,
            "unit": self.unit,
            "damping": traits.damping * self.unit**2,
            "liked": self.liked,
            "liked_rating": self.facts.liked_rating if method.ranking.liked is None else self.liked,
            "offers_repeats": self.offered.had,
            "offers_only_repeats": not self.offered.new,
            "min_overlap": self.min_overlap,
            "bars_pairs": self.bars_pairs,
            "has_words": self.has_words,
            "keeps_neighbours": self.keeps_neighbours,
            "keeps_baskets": method.reads_events,
            "takers": self.facts.users,
            **predictor.constants(self),
            **self.ranker.constants(self),
        }

    def targets(self, users: str | None = None) -> Targets:
        return Targets(users, "taken_interactions" if self.method.reads_events else "current_ratings")

    def holding(self) -> list[Step]:
        """What every block of targets reads, computed once."""
        return [
            *([Held("item_rules", by_target=False)] if self.method.ranking.has_item_rules else []),
            *([Held("excluded_pairs")] if self.bars_pairs else []),
            *([Held("range_terms"), Held("range_items", by_target=False)] if self.has_ranges else []),
            *self.ranker.holding(self),
        ]

    def placing(self, n: int) -> list[Step]:
        """They give the targets' `list_places`."""
        return self._capping(n, _DEEPER * n) if len(self.method.ranking.caps) > 1 else self._placing(n)

    def _capping(self, n: int, depth: int) -> list[Step]:
        """Several caps are applied to a longer list, and to a still longer one for those who run short."""
        items = self.facts.catalogue_items
        steps: list[Step] = [
            Let({"caps": 1}),
            *self._placing(depth if depth < items else 2 * items),
            Let({"caps": len(self.method.ranking.caps), "n": n, "depth": depth}),
            Alias("list_places", "long_places"),
            Answer("capped_places", 10 * min(depth, items), ["list_places"]),
        ]
        if depth >= items:
            return steps
        deeper = [self.targets("short_lists"), *self._capping(n, _DEEPER * depth)]
        return [
            *steps,
            Table("short_lists", serves_as=["unsettled_users"]),
            Redo("short_lists", deeper, "list_places", Answer("settled_places", serves_as=["list_places"])),
        ]

    def _placing(self, n: int) -> list[Step]:
        if not self.offered.new:
            rows = self.ranker.rows_per_target(self, self.facts.rows_per_user)
            placing: list[Step] = [
                Answer("had_pairs", serves_as=["target_pairs"]),
                Answer("list_places", rows),
            ]
        else:
            placing = self.ranker.placing(self, n)
        return [Let({"n": n}), *self.holding(), *placing]

    def listing(self, n: int) -> list[Step]:
        """They give the targets' `top_lists`: the same rows as `recommendations`, for less work."""
        return [*self.placing(n), *self.explaining(n)]

    def explaining(self, n: int) -> list[Step]:
        """They give `top_lists`, from `list_places`."""
        predictor, rows = self.method.predictor, self.ranker.rows_for_reasons(self, n)
        if self.ranker.of_events:  # A predictor beside it is asked about the listed pairs.
            rows += predictor.rows_per_user(self, n)
        return [*predictor.holding(), Answer("top_lists", rows)]
