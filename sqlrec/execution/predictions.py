"""Predicts many pairs in blocks. Each block comes as one scope for each setting that shares the fit."""

import math
from collections.abc import Iterator, Sequence

from sqlrec.compiler import Scope, Subquery
from sqlrec.execution import blocks
from sqlrec.execution.batch import Batch
from sqlrec.execution.steps import PairPass
from sqlrec.execution.symmetry import kept_pairs, pairs_fit

# Comparing everybody once is half the work of comparing each with all, and keeping the pairs costs a little.
_LEAST_SHARE_OF_USERS = 0.7
# DuckDB joins through an array, with no hashing, while the keys span no more than this.
_WIDEST_ARRAY_JOIN = 2**20
# A request is joined by its ids as text, which take more room than a block's usual row.
_ROWS_PER_REQUEST = 2


def predicted(batch: Batch, scopes: Sequence[Scope]) -> list[Scope]:
    """Answer the requests: `requested_predictions` is ready in each scope that is returned."""
    pairs = batch.scratch("requested_pairs")
    scopes = [scope.bind(target_pairs=pairs) for scope in scopes]
    values, cut = scopes[0].values, batch.blocks_of_targets(scopes)
    if values["predictor"] == "knn":
        scopes = [scope.with_values(side=values["orientation"], owner="target") for scope in scopes]
        cut = (_knn_by_user if values["orientation"] == "user" else _knn_by_item)(batch, scopes)
    answered = []
    for scope, pooled in zip(scopes, batch.collect_each("pooled", cut), strict=True):
        # Once pooled, a pair is one row on each side of a join, so the blocks can be far larger.
        finishing = batch.blocks_of_targets([scope.bind(pooled=pooled)], lambda pairs: 2 * pairs)
        answered.append(scope.bind(intervals=batch.collect_each("intervals", finishing)[0]))
        batch.engine.discard(pooled)
    return answered


def in_order_asked(batch: Batch, scope: Scope) -> str:
    """A scratch table of `requested_predictions`."""
    size = batch.engine.block_rows(scope.values["data_rows"]) // _ROWS_PER_REQUEST
    firsts = range(1, batch.engine.count(scope.read("requests")) + 1, size)
    cut = batch.blocks([scope], firsts, {"requests": "position"} if len(firsts) > 1 else {})
    return batch.collect_each("requested_predictions", cut)[0]


def _knn_by_user(batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
    size, tiles = batch.block_size(scopes[0]), None
    if size < batch.size:
        scopes, tiles = _in_bulk(batch, scopes), blocks.tiling(batch.engine, scopes[0], size)
    if tiles and len(scopes) == 1 and _pairs_are_worth_keeping(batch, scopes[0]):
        yield from _each_pair_once(batch, scopes[0], size)
        return
    firsts = range(1, batch.size + 1, tiles.owners if tiles else size)
    for block in batch.blocks(scopes, firsts, {"target_pairs": "target", "own_vectors": "owner"}):
        block = [tiles.cut(scope, "pair_sums") for scope in block] if tiles else block
        if len(block) == 1:
            yield block
        else:  # The settings that share a fit share these sums too.
            sums = batch.scratch("pair_sums", block[0])
            yield [scope.bind(pair_sums=sums) for scope in block]
            batch.engine.discard(sums)


def _knn_by_item(batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
    """Every link between items is stored, so a block of targets would read them all again."""
    items = scopes[0].values["items"]
    blocks_of_targets = math.ceil(max(batch.size, 1) / batch.block_size(scopes[0]))
    firsts = range(1, items + 1, math.ceil(items / (2 * blocks_of_targets - 1)))
    scopes = _in_bulk(batch, scopes) if len(firsts) > 1 else scopes
    for block in batch.blocks(scopes, firsts, {"target_pairs": "item_key"}):
        if "sorted_ratings" not in block[0].bound:
            yield block
            continue
        links = block[0].narrowed(
            "knn_item_links", "other between {} and {}".format(*block[0].values["block"])
        )
        near = batch.scratch("numbered_similarities", links)
        yield [scope.bind(numbered_similarities=near) for scope in block]
        batch.engine.discard(near)


def _in_bulk(batch: Batch, scopes: Sequence[Scope]) -> Sequence[Scope]:
    """Where the engine has a faster form: sort the ratings that it reads, once for all blocks."""
    scopes = [scope.with_values(in_bulk=True) for scope in scopes]
    if not scopes[0].uses("knn_candidates", "sorted_ratings"):
        return scopes
    ratings = batch.scratch("sorted_ratings", scopes[0])
    return [scope.bind(sorted_ratings=ratings) for scope in scopes]


def _pairs_are_worth_keeping(batch: Batch, scope: Scope) -> bool:
    users, engine = scope.values["users"], batch.engine
    fitted, new = (
        engine.count(f"{scope.read('target_users')} where user_key {sign} {users}") for sign in ("<=", ">")
    )
    # Newcomers are nobody's neighbours, so their similarities hold in one direction only.
    return pairs_fit(engine, scope, users) and fitted >= _LEAST_SHARE_OF_USERS * users and not new


def _each_pair_once(batch: Batch, scope: Scope, size: int) -> Iterator[list[Scope]]:
    """Compute every similarity once, and keep the positive ones until the last block is answered."""
    pairs = kept_pairs(batch.engine, scope, PairPass("user", ["user_pairs"], "pair_sums"))
    # With no sums left to hold, a block has room for twice the targets. Each block scans all the ratings.
    firsts = range(1, batch.size + 1, min(2 * size, _WIDEST_ARRAY_JOIN // scope.values["users"]))
    for [block] in batch.blocks([scope], firsts, dict.fromkeys(("target_pairs", "target_users"), "target")):
        yield [block.bind(knn_similarities=Subquery(block.select("kept_similarities", user_pairs=pairs)))]
    batch.engine.discard(pairs)
