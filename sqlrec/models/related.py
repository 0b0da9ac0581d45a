"""The steps behind a product page: an item's neighbours, and its substitutes."""

from sqlrec.execution.steps import PairPass, Step, Table
from sqlrec.models import events
from sqlrec.models.fit import Fit

_COMMON_ITEMS = 15_000  # As in `item_words.sql`.
# Joined rows past which comparing all that each user ever took would cost more than the rest of the fit.
_MOST_PAIR_WORK = 1e8

# By stored table: the step that gives the new items' rows, and what identifies those.
ADDITIONS = {
    "substitutes": (
        Table("substitutes", given={"has_words": True, "keeps_neighbours": False, "keeps_baskets": False}),
        "item_id",
    )
}


def likening(fit: Fit) -> list[Table]:
    """They give `alike_links`, from `item_cells`."""
    common = min(fit.facts.event_items or fit.facts.items, _COMMON_ITEMS) / fit.facts.catalogue_items
    by_item = events.by_item(50 + 250 * common)
    return [Table("item_words"), Table("alike_links", serves_as=["word_links"], blocks=by_item)]


def neighbouring(fit: Fit) -> list[Step]:
    """A predictor has neighbours of its own."""
    if fit.method.predicts:
        return []
    thinning = [Table("latest_pairs", serves_as=["items_coordinates"])]
    return [*(thinning if fit.facts.item_work > _MOST_PAIR_WORK else []), PairPass("item", ["item_links"])]


def substituting(fit: Fit, has_word_links: bool) -> list[Step]:
    reading = [Table("item_cells"), *likening(fit)] if fit.has_words and not has_word_links else []
    # With no words, an item has only as many candidates as its users lead to.
    candidates = 250 if fit.has_words else min(250, 20 * fit.facts.rows / fit.facts.catalogue_items)
    return [*reading, Table("substitutes", blocks=events.by_item(candidates))]
