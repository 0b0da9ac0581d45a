"""The session's settings that sqlrec changes while a command runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Settings = Mapping[str, Any]

FOR_EVERY_COMMAND: Settings = {
    # Inferring them takes minutes on long formulas. A checkpoint also keeps some on columns that it has lost.
    "spark.sql.constraintPropagation.enabled": "false",
    # Spark would describe each plan at length for its web pages, and again each time that it adapts it.
    "spark.sql.ui.explainMode": "simple",
    # It would also parse each statement twice, the first time for parameters.
    "spark.sql.legacy.parameterSubstitution.constantsOnly": "true",
    # The same step of another sweep is then the same code, which is compiled once.
    "spark.sql.codegen.useIdInClassName": "false",
    # A megabyte of ratings makes millions of pairs, so even that is spread over the cores.
    "spark.sql.adaptive.coalescePartitions.minPartitionSize": "16k",
}
# On a few rows, compiling a query takes longer than running it. An adaptive plan makes each shuffle a job.
FOR_FEW_ROWS: Settings = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
FEW_ROWS = 200_000
# From here on, the steps that multiply rows are worth compiling, though the others are not.
SOME_ROWS = 10_000
_PARTITIONS = "spark.sql.shuffle.partitions"
_ROWS_PER_PARTITION = 50_000


def for_rows(session: Any, rows: int, cores: int) -> Settings:
    """Each task of a shuffle writes to every partition, however little it has."""
    partitions = min(int(session.conf.get(_PARTITIONS)), max(cores, rows // _ROWS_PER_PARTITION))
    return {_PARTITIONS: partitions, **(FOR_FEW_ROWS if rows < FEW_ROWS else {})}


def of_compiling(session: Any) -> Settings:
    """As the session has them now."""
    return {name: session.conf.get(name) for name in FOR_FEW_ROWS if "codegen" in name}


@contextmanager
def borrowed(session: Any, settings: Settings) -> Iterator[None]:
    """The session may be the caller's, who gets it back as it was."""
    theirs = {name: session.conf.get(name, None) for name in settings}
    try:
        for name, value in settings.items():
            session.conf.set(name, value)
        yield
    finally:
        for name, value in theirs.items():
            session.conf.unset(name) if value is None else session.conf.set(name, value)
