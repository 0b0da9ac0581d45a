"""How `knn` cuts many pairs to predict into blocks. Each block comes as one scope for each setting."""

import math
from collections.abc import Iterator, Sequence

from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.scope import Scope
from sqlrec.pipeline.tiles import tiling


def by_user(batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
    size, tiles = batch.block_size(scopes[0]), None
    if size < batch.size:
        tiles = tiling(batch.engine, scopes[0], size)
        scopes = _in_bulk(batch, scopes, "by_user")
    firsts = range(1, batch.size + 1, tiles.owners if tiles else size)
    for block in batch.blocks(scopes, firsts, {"wanted": "block", "targets": "block_targets"}):
        if tiles:
            block = [tiles.cut(scope, "pair_sums") for scope in block]
        if len(block) == 1:
            yield block
        else:  # The settings that share a fit share these sums too.
            sums = batch.scratch("pair_sums", block[0])
            yield [scope.bind(pair_sums=sums) for scope in block]
            batch.engine.discard(sums)


def by_item(batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
    """Every link between items is stored, so a block of askers would read them all again."""
    items = scopes[0].values["items"]
    blocks_of_askers = math.ceil(max(batch.size, 1) / batch.block_size(scopes[0]))
    firsts = range(1, items + 1, math.ceil(items / (2 * blocks_of_askers - 1)))
    if len(firsts) > 1:
        scopes = _in_bulk(batch, scopes, "by_item")
    cuts = {"wanted": "item_block"} | ({"near": "near"} if "lenders" in scopes[0].bound else {})
    return batch.blocks(scopes, firsts, cuts)


def _in_bulk(batch: Batch, scopes: Sequence[Scope], side: str) -> Sequence[Scope]:
    """Where the engine has a faster `candidates`: sort the ratings that it reads, once for all blocks."""
    scopes = [scope.using(f"4_methods/knn/{side}/in_bulk") for scope in scopes]
    if "lenders" not in scopes[0].files:
        return scopes
    lenders = batch.scratch("lenders", scopes[0])
    return [scope.bind(lenders=lenders) for scope in scopes]
