"""`next`: links and habits, a weighted sum of them, small trees, and a calibration. All are fitted."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlrec.execution.steps import Answer, Constants, Estimate, Held, Let, Phase, Step, Table
from sqlrec.messages import counted, inform
from sqlrec.models import events
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import attributes, linking
from sqlrec.models.rankers.next.learning import learning
from sqlrec.models.rankers.next.signals import LABELS, usual_numbers
from sqlrec.models.rankers.next.words import word_breaks
from sqlrec.models.rankers.next.written_trees import summed_trees
from sqlrec.models.rankers.plain import EventRanker

_STAGES = {"trending": "trending", "again": "again", "sum": "the weighted sum", "trees": "the sum with trees"}


class Next(EventRanker):
    name = "next"
    options = (*EventRanker.options, "horizon", "item_features")
    cuts_histories = True
    gives_chances = True
    signals: ClassVar[Mapping[str, str]] = LABELS
    visitors_list = "the items that are trending"
    untaken_note = "No user has taken that item yet, so these are the nearest by their words."

    def constants(self, fit: Fit) -> Constants:
        ranking = fit.method.ranking
        return {
            **super().constants(fit),
            "text_columns": list(ranking.features(fit.schema.text_columns)),
            "word_breaks": word_breaks,
            "has_horizon": bool(ranking.horizon),
            "has_sorts": bool(attributes.columns(fit, "items")),
            "has_segments": bool(attributes.columns(fit, "users")),
            "attributes": max(1, *(len(attributes.columns(fit, side)) for side in attributes.SIDES)),
            "trees": summed_trees(fit.parameters),
            "lists_go_deep": False,
            "is_sample": False,
        }

    def counting(self, fit: Fit) -> list[Step]:
        return [Table("item_cells"), Estimate("column_sizes", attributes.chosen)]

    def steps(self, fit: Fit) -> list[Step]:
        return [
            Estimate(None, lambda _, fit: usual_numbers(fit)),
            Phase("Comparing items by their words"),
            *linking.of_the_catalogue(fit),
            learning(fit),
            Phase("Linking items"),
            Table("time_span"),
            *linking.of_the_log(fit),
        ]

    def serving(self, fit: Fit) -> list[Step]:
        return [Estimate(None, _say_figures), *events.witnessing(fit)]

    def cataloguing(self, fit: Fit) -> list[Table]:
        return [
            Table("signals_with_new_items"),
            Table("item_cells"),
            linking.sorting(fit),
            *linking.of_the_catalogue(fit),
            Table("kept_history_links", serves_as=["history_links"]),
            Table("kept_walk_links", serves_as=["walk_links"]),
            linking.merging(fit),
        ]

    def holding(self, fit: Fit) -> list[Step]:
        return [*super().holding(fit), Held("habits")]

    def placing(self, fit: Fit, n: int) -> list[Step]:
        """Most lists lie within the shortlist. Others need the linked items, and the first of the rest."""
        return [
            Table("deep_targets"),
            Answer("next_heads", serves_as=["target_pairs"]),
            Let({"lists_go_deep": True}),
            Answer("list_places", self.rows_per_target(fit, n)),
        ]

    def rows_per_target(self, fit: Fit, pairs: float) -> float:
        return linking.candidates_per_target(fit) + pairs

    def rows_for_reasons(self, fit: Fit, n: int) -> float:
        return n * min(fit.facts.rows_per_user, events.LONGEST_HISTORY) / 4

    def item_columns(self, fit: Fit) -> Sequence[str]:
        return [*fit.method.ranking.features(fit.schema.text_columns), *attributes.columns(fit, "items")]

    def figures(self, fit: Fit) -> Mapping[str, float | None]:
        return {name: fit.parameters.get(name) for name in ("held_out_ndcg", "trending_ndcg", "again_ndcg")}


def _say_figures(_: None, fit: Fit) -> None:
    found = {name: fit.parameters[f"{name}_ndcg"] for name in _STAGES if f"{name}_ndcg" in fit.parameters}
    if not found:
        return
    listed = ", ".join(f"{_STAGES[name]} {figure:.4f}" for name, figure in found.items())
    used = next(name for name in reversed(found) if found[name] == fit.parameters["held_out_ndcg"])
    doubt = "" if found[used] == max(found.values()) else ", since so few lists cannot show which is better"
    inform(
        f"nDCG@10 on {counted(int(fit.parameters['held_out_users']), 'held-out list')}: {listed}. "
        f"The lists go by {_STAGES[used]}{doubt}."
    )
