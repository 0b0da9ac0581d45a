"""Predicts many pairs in blocks. Each block comes as one scope for each setting that shares the fit."""

import math
from collections.abc import Callable, Iterator, Sequence

from sqlrec.compiler import Scope, Subquery
from sqlrec.execution import blocks
from sqlrec.execution.batch import Batch
from sqlrec.execution.steps import PairPass
from sqlrec.execution.symmetry import kept_pairs, pairs_fit
from sqlrec.execution.walk import Recipe

_BY_TARGET = ("target_profiles", "target_ratings", "target_pairs")
# Comparing everybody once is half the work of comparing each with all, and keeping the pairs costs a little.
_LEAST_SHARE_OF_USERS = 0.7
# DuckDB joins through an array, with no hashing, while the keys span no more than this.
_WIDEST_ARRAY_JOIN = 2**20
# A request is joined by its ids as text, which take more room than a block's usual row.
_ROWS_PER_REQUEST = 2


def predicted(
    batch: Batch, fit: Recipe, scopes: Sequence[Scope], cost: Callable[[float], float], side: str | None
) -> list[Scope]:
    """Answer the requests: `requested_predictions` is ready in each scope that is returned.

    `cost` gives the rows that a target holds for so many pairs. `side` is compared when asked.
    """
    engine = batch.engine
    pairs = engine.prepared(scopes[0].select("requested_pairs"))
    scopes = [scope.bind(target_pairs=pairs) for scope in scopes]
    pairs_per_target = engine.count(pairs) / max(batch.size, 1)
    cut = batch.of_targets(scopes, rows := cost(pairs_per_target), _BY_TARGET)
    if side:
        scopes, size = (
            [scope.with_values(side=side, owner="target") for scope in scopes],
            batch.block_size(rows),
        )
        cut = _knn_by_user(batch, fit, scopes, size) if side == "user" else _knn_by_item(batch, scopes, size)
    answered = []
    for scope, pooled in zip(scopes, batch.collect("pooled", cut), strict=True):
        # Once pooled, a pair is one row on each side of a join, so the blocks can be far larger.
        finishing = batch.of_targets(
            [scope.bind(pooled=pooled)], 2 * pairs_per_target, [*_BY_TARGET, "pooled"]
        )
        answered.append(scope.bind(intervals=batch.collect("intervals", finishing)[0]))
        engine.discard(pooled)
    return answered


def in_order_asked(batch: Batch, scope: Scope) -> str:
    """A scratch table of `requested_predictions`."""
    size = batch.engine.block_rows(batch.facts.rows) // _ROWS_PER_REQUEST
    firsts = range(1, batch.engine.count(scope.read("requests")) + 1, size)
    cut = batch.blocks([scope], firsts, {"requests": "position"} if len(firsts) > 1 else {})
    return batch.collect("requested_predictions", cut)[0]


def _knn_by_user(batch: Batch, fit: Recipe, scopes: Sequence[Scope], size: int) -> Iterator[list[Scope]]:
    tiles = None
    if size < batch.size:
        scopes, tiles = _in_bulk(batch, scopes), blocks.tiling(batch.engine, fit, "user", size)
    if tiles and len(scopes) == 1 and _pairs_are_worth_keeping(batch, scopes[0]):
        yield from _each_pair_once(batch, fit, scopes[0], size)
        return
    firsts = range(1, batch.size + 1, tiles.owners if tiles else size)
    for block in batch.blocks(scopes, firsts, {"target_pairs": "target", "own_vectors": "owner"}):
        block = [tiles.cut(scope, "pair_sums") for scope in block] if tiles else block
        if len(block) == 1:
            yield block
        else:  # The settings that share a fit share these sums too.
            yield from _sharing(batch, block, "pair_sums", block[0])


def _knn_by_item(batch: Batch, scopes: Sequence[Scope], size: int) -> Iterator[list[Scope]]:
    """Every link between items is stored, so a block of targets would read them all again."""
    items, blocks_of_targets = batch.facts.keys("item"), math.ceil(max(batch.size, 1) / size)
    firsts = range(1, items + 1, math.ceil(items / (2 * blocks_of_targets - 1)))
    scopes = _in_bulk(batch, scopes) if len(firsts) > 1 else scopes
    cut = batch.blocks(scopes, firsts, {"target_pairs": "item_key"})
    for block, span in zip(cut, blocks.spans(firsts), strict=True):
        if "sorted_ratings" in block[0].bound:
            links = block[0].narrowed("knn_item_links", f"other between {span}")
            yield from _sharing(batch, block, "numbered_similarities", links)
        else:
            yield block


def _sharing(batch: Batch, block: Sequence[Scope], name: str, scope: Scope) -> Iterator[list[Scope]]:
    """The block once, with that relation in a table for the while."""
    table = batch.engine.prepared(scope.select(name))
    yield [each.bind(**{name: table}) for each in block]
    batch.engine.discard(table)


def _in_bulk(batch: Batch, scopes: Sequence[Scope]) -> Sequence[Scope]:
    """Where the engine has a faster form: sort the ratings that it reads, once for all blocks."""
    scopes = [scope.with_values(in_bulk=True) for scope in scopes]
    if "sorted_ratings" not in scopes[0].reads("knn_candidates"):
        return scopes
    ratings = batch.engine.prepared(scopes[0].select("sorted_ratings"))
    return [scope.bind(sorted_ratings=ratings) for scope in scopes]


def _pairs_are_worth_keeping(batch: Batch, scope: Scope) -> bool:
    users, engine = batch.facts.users, batch.engine
    fitted, new = (
        engine.count(f"{scope.read('target_profiles')} where user_key {sign} {users}") for sign in ("<=", ">")
    )
    # Newcomers are nobody's neighbours, so their similarities hold in one direction only.
    return pairs_fit(engine, batch.facts, "user") and fitted >= _LEAST_SHARE_OF_USERS * users and not new


def _each_pair_once(batch: Batch, fit: Recipe, scope: Scope, size: int) -> Iterator[list[Scope]]:
    """Compute every similarity once, and keep the positive ones until the last block is answered."""
    pairs = kept_pairs(batch.engine, scope, fit, PairPass("user", ["user_pairs"], "pair_sums"))
    # With no sums left to hold, a block has room for twice the targets. Each block scans all the ratings.
    firsts = range(1, batch.size + 1, min(2 * size, _WIDEST_ARRAY_JOIN // batch.facts.users))
    for [block] in batch.blocks(
        [scope], firsts, dict.fromkeys(("target_pairs", "target_profiles"), "target")
    ):
        yield [block.bind(knn_similarities=Subquery(block.select("kept_similarities", user_pairs=pairs)))]
    batch.engine.discard(pairs)
