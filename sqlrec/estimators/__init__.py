"""Small numerical problems on the statistics that SQL returns. Nothing here knows of a database."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fitted:
    estimator: str
    values: dict[str, float]
    history: list[dict[str, float]] = field(default_factory=list)
    converged: bool = True
