"""A pair's sums are the same from either side. Where all pairs fit in memory, each is summed only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.execution import blocks
from sqlrec.execution.gathering import Gathering
from sqlrec.execution.steps import PairPass
from sqlrec.execution.walk import Recipe
from sqlrec.facts import Facts

# A kept pair takes about 20 bytes, so this many fit in the room that a block is given for each of its rows.
_KEPT_PAIRS_PER_BLOCK_ROW = 36
# With fewer joined rows than this, writing a pair down and reading it twice costs more than summing it again.
_LEAST_ROWS_PER_PAIR = 3


def pairs_fit(engine: Engine, facts: Facts, side: str) -> bool:
    return facts.keys(side) ** 2 / 2 <= _KEPT_PAIRS_PER_BLOCK_ROW * engine.block_rows(facts.rows)


def kept_pairs(engine: Engine, scope: Scope, fit: Recipe, step: PairPass) -> str:
    """A scratch table of the step's one relation, in which owner < other."""
    [relation], step = step.relations, replace(step, unordered=True)
    table = Gathering().of_blocks(
        engine, lambda lane: (block.select(relation) for block in blocks.of_pairs(lane, scope, fit, step))
    )
    engine.prepare_scratch(table)
    return table


@contextmanager
def halved(engine: Engine, scope: Scope, fit: Recipe, step: PairPass) -> Iterator[Scope]:
    """The scope for a pass. If that pays, it has the items' `products` ready."""
    facts, work = fit.facts, fit.facts.item_work
    is_of_all_items = step.side == "item" and step.sums == "products"
    is_large = is_of_all_items and work > engine.block_rows(facts.rows)
    is_dense = work >= _LEAST_ROWS_PER_PAIR * facts.items**2 and pairs_fit(engine, facts, "item")
    # In a large catalogue most pairs share one rater. Where those are not linked, few are left to keep.
    if not (is_large and (is_dense or step.least_overlap > 1)):
        yield scope
        return
    pairs = kept_pairs(engine, scope, fit, replace(step, relations=["item_pairs"], solving=None))
    yield scope.bind(products=Subquery(scope.select("mirrored_products", item_pairs=pairs)))
    engine.discard(pairs)
