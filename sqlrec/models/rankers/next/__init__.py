"""`next`: links and habits, a weighted sum of them, small trees, and a calibration. All are fitted."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlrec.execution.steps import Answer, Constants, Estimate, Held, Let, Phase, Step, Table
from sqlrec.messages import counted, inform
from sqlrec.models import events, related
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import attributes, linking
from sqlrec.models.rankers.next.learning import learning
from sqlrec.models.rankers.next.signals import LABELS, usual_numbers
from sqlrec.models.rankers.next.written_trees import tree_constants
from sqlrec.models.rankers.plain import EventRanker

_STAGES = {"trending": "trending", "again": "again", "sum": "the weighted sum", "trees": "the sum with trees"}


class Next(EventRanker):
    name = "next"
    options = (*EventRanker.options, "horizon")
    cuts_histories = True
    gives_chances = True
    scores_visitors = True
    reads_words = True
    signals: ClassVar[Mapping[str, str]] = LABELS
    visitors_list = "the items that are trending"
    untaken_note = "No user has taken that item yet, so these are the nearest by their words."

    def constants(self, fit: Fit) -> Constants:
        ranking = fit.method.ranking
        return {
            **super().constants(fit),
            "has_horizon": bool(ranking.horizon),
            "has_sorts": bool(attributes.columns(fit, "items")),
            "has_segments": bool(attributes.columns(fit, "users")),
            "attributes": max(1, *(len(attributes.columns(fit, side)) for side in attributes.SIDES)),
            **tree_constants(fit.parameters),
            "lists_go_deep": False,
            "is_sample": False,
        }

    def counting(self, fit: Fit) -> list[Step]:
        return [Table("item_cells"), Estimate("column_sizes", attributes.chosen)]

    def steps(self, fit: Fit) -> list[Step]:
        return [
            Estimate(None, lambda _, fit: usual_numbers(fit)),
            Phase("Comparing items by their words"),
            *related.likening(fit),
            learning(fit),
            Phase("Linking items"),
            *linking.of_the_log(fit),
        ]

    def serving(self, fit: Fit) -> list[Step]:
        return [Estimate(None, _say_figures), Table("rest_bounds"), *events.witnessing(fit)]

    def additions(self, fit: Fit) -> Mapping[str, tuple[Table, str | None]]:
        numbering = {"attribute_number": attributes.numbering(fit, "items")}
        return {
            "item_signals": (Table("new_signals"), "item_key"),
            "item_sorts": (Table("new_sorts", given=numbering), "item_key"),
            "links": (Table("new_links"), "via_item_key, item_key"),
            "rest_bounds": (Table("rest_bounds"), None),
        }

    def meeting_new_items(self, fit: Fit) -> list[Step]:
        holding = [fit.targets("near_new_items"), *self.holding(fit)]
        return [Table("near_new_items"), *holding, Answer("led_to_new_items")]

    def has_a_first_part(self, fit: Fit) -> bool:
        return True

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
        return list(attributes.columns(fit, "items"))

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
