"""How `knn` cuts many pairs to predict into blocks. Each block comes as one scope for each setting."""

import math
from collections.abc import Iterator, Sequence

from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.pipeline.tiles import Tiling, tiling

_FOLDER = "4_methods/knn"
_ONCE = f"{_FOLDER}/by_user/each_pair_once"
# Comparing everybody once is half the work of comparing each with all, and keeping the pairs costs a little.
_LEAST_SHARE_OF_USERS = 0.7
# A kept pair takes 16 bytes, so this many fit in the room that a block is given for each of its rows.
_KEPT_PAIRS_PER_BLOCK_ROW = 36
# DuckDB joins through an array, with no hashing, while the keys span no more than this.
_WIDEST_ARRAY_JOIN = 2**20


def by_user(batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
    size = batch.block_size(scopes[0])
    if size >= batch.size:
        return _each_with_all(batch, scopes, size, None)
    scopes, tiles = _in_bulk(batch, scopes, "by_user"), tiling(batch.engine, scopes[0], size)
    if tiles and len(scopes) == 1 and _pairs_are_worth_keeping(batch, scopes[0]):
        return _each_pair_once(batch, scopes[0], size)
    return _each_with_all(batch, scopes, tiles.owners if tiles else size, tiles)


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
    scopes = [scope.using(f"{_FOLDER}/{side}/in_bulk") for scope in scopes]
    if "lenders" not in scopes[0].files:
        return scopes
    lenders = batch.scratch("lenders", scopes[0])
    return [scope.bind(lenders=lenders) for scope in scopes]


def _each_with_all(
    batch: Batch, scopes: Sequence[Scope], size: int, tiles: Tiling | None
) -> Iterator[list[Scope]]:
    cuts = {"wanted": "block", "targets": "block_targets"}
    for block in batch.blocks(scopes, range(1, batch.size + 1, size), cuts):
        if tiles:
            block = [tiles.cut(scope, "pair_sums") for scope in block]
        if len(block) == 1:
            yield block
        else:  # The settings that share a fit share these sums too.
            sums = batch.scratch("pair_sums", block[0])
            yield [scope.bind(pair_sums=sums) for scope in block]
            batch.engine.discard(sums)


def _pairs_are_worth_keeping(batch: Batch, scope: Scope) -> bool:
    users = scope.values["users"]
    room = _KEPT_PAIRS_PER_BLOCK_ROW * batch.engine.block_rows(scope.values["ratings"])
    askers = batch.engine.fetch(scope.using(_ONCE).select("asker_counts"))[0]
    # Newcomers are nobody's neighbours, so their similarities hold in one direction only.
    return bool(
        users**2 / 2 <= room and askers.fitted >= _LEAST_SHARE_OF_USERS * users and not askers.newcomers
    )


def _each_pair_once(batch: Batch, scope: Scope, size: int) -> Iterator[list[Scope]]:
    """Compute every similarity once, and keep the positive ones until the last block is answered."""
    everybody = Build(batch.engine, scope.using("3_pairs", _FOLDER, _ONCE), lambda _: {})
    for block in everybody.blocks(everybody.scope, "user", "pair_sums", unordered=True):
        everybody.append("user_pairs", block.select("user_pairs"))
    scope = scope.using(_ONCE).bind(**everybody.tables).alias(similarities="paired")
    # With no sums left to hold, a block has room for twice the askers. Each block scans all the ratings.
    firsts = range(1, batch.size + 1, min(2 * size, _WIDEST_ARRAY_JOIN // scope.values["fitted_subjects"]))
    yield from batch.blocks([scope], firsts, {"wanted": "block", "askers": "block"})
    batch.engine.discard(str(everybody.tables["user_pairs"]))
