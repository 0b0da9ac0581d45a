"""Several connections at work on one fit. A parallel worker cannot help with an INSERT, or with a CTE."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from sqlrec.tracking import as_one_fit

if TYPE_CHECKING:
    from sqlrec.engines.postgres.engine import PostgresEngine


class Team:
    def __init__(self, leader: "PostgresEngine", helpers: Sequence["PostgresEngine"]) -> None:
        self.leader, self.helpers = leader, helpers
        self.is_at_work = False
        self._next_block: float = 0
        self._turn = threading.Lock()

    def claims(self, block: int) -> bool:
        """Every member meets the blocks in the same order, and takes each that nobody has taken yet."""
        with self._turn:
            is_free = block >= self._next_block
            self._next_block = max(self._next_block, block + 1)
        return is_free

    def do(self, work: Callable[["PostgresEngine"], None]) -> None:
        self.is_at_work, self._next_block = True, 0
        with ThreadPoolExecutor() as threads:
            helping = [threads.submit(self._help, work, helper) for helper in self.helpers]
            try:
                self._share_of(work, self.leader)
                for each in helping:
                    each.result()
            except BaseException:
                for helper in self.helpers:
                    helper.cancel()
                raise
            finally:
                self.is_at_work = False

    def _help(self, work: Callable[["PostgresEngine"], None], helper: "PostgresEngine") -> None:
        with as_one_fit():  # Of no phase, so that only the leader reports progress.
            self._share_of(work, helper)

    def _share_of(self, work: Callable[["PostgresEngine"], None], member: "PostgresEngine") -> None:
        try:
            work(member)
        except BaseException:
            with self._turn:
                self._next_block = float("inf")
            raise
