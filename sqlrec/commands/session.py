"""What surrounds each command: the lock, migrations, leftovers of killed runs, and scratch tables."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlrec.campaigns.sending import finish_sending
from sqlrec.engines import Engine
from sqlrec.errors import DISK_FULL, DatabaseError, InputError, OutdatedSchema, SqlrecError, read_only_refusal
from sqlrec.messages import inform
from sqlrec.migrations import is_current, migrate, require_schema
from sqlrec.schema import fits
from sqlrec.schema.data import count_rows

T = TypeVar("T")
_DATABASE_SIGNATURES = (("DuckDB", 8, b"DUCK"), ("SQLite", 0, b"SQLite format 3"))


class Session:
    def __init__(self, engine: Engine, read_only: bool) -> None:
        self.engine = engine
        self.read_only = read_only

    def require_writable(self) -> None:
        if self.read_only:
            raise read_only_refusal()
        self.engine.require_writable()

    @contextmanager
    def writing(self, *, creating: bool = False) -> Iterator[list[int]]:
        """Yields the migrations that it applied."""
        with self.engine.working():
            self.require_writable()
            if not creating:
                require_schema(self.engine)
            with _minding_the_disk(), self.engine.lock(), self.engine.scratch_space():
                applied = migrate(self.engine)
                fits.finish_switching(self.engine)
                fits.sweep(self.engine)
                finish_sending(self.engine)
                yield applied

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.engine.working():
            self.engine.begin_reading()
            require_schema(self.engine)
            if not is_current(self.engine):
                self._migrate()
            # A row store would read them all to count them, and only DuckDB has a use for the number.
            rows = sum(count_rows(self.engine, "limit 0" if self.engine.dialect.indexed else "").values())
            with _minding_the_disk(), self.engine.sized_for(rows), self.engine.scratch_space():
                yield

    def _migrate(self) -> None:
        try:
            with self.writing():
                inform(f"The schema {self.engine.schema} was from an older sqlrec, and has been migrated.")
        except SqlrecError as error:
            raise OutdatedSchema(self.engine.schema, error) from None

    def ask(self, question: Callable[[fits.StoredModel], T]) -> T:
        """Put a question to the live model, and again to its successor if a refit takes it away meanwhile."""
        with self.reading():
            while True:
                fit_id = fits.live_fit_id(self.engine)
                try:
                    return question(fits.require_model(self.engine))
                except DatabaseError:
                    if fits.live_fit_id(self.engine) == fit_id:
                        raise


@contextmanager
def _minding_the_disk() -> Iterator[None]:
    """Rows on their way in pass through temporary files."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DatabaseError(f"{DISK_FULL}\nTMPDIR says where temporary files go.") from error
        raise


def write_file(path: str | os.PathLike[str], text: str) -> None:
    """Write a result, but never over a database."""
    with _writing_to(path) as target:
        target.write_text(text, "utf-8", newline="")


def require_writable_file(path: str | os.PathLike[str]) -> None:
    """For a command whose work cannot be undone if its result is then lost."""
    with _writing_to(path) as target:
        if not target.exists():
            target.touch()
            target.resolve().unlink()
        elif target.is_file() or target.is_dir():
            target.open("a").close()


@contextmanager
def _writing_to(path: str | os.PathLike[str]) -> Iterator[Path]:
    target = Path(path).expanduser()
    try:
        if target.is_file():
            with target.open("rb") as earlier:
                opening = earlier.read(15)
            for kind, offset, signature in _DATABASE_SIGNATURES:
                if opening.startswith(signature, offset):
                    raise InputError(
                        f"{path} is a {kind} database, so it is left alone. Choose another file."
                    )
        yield target
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
