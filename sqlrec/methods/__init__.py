"""The methods, by name. A new one is its SQL folder, one module, and an entry here."""

import shlex
from collections.abc import Mapping
from typing import Any

from sqlrec.errors import SettingsError
from sqlrec.methods.base import Method
from sqlrec.methods.baseline import Baseline
from sqlrec.methods.blend import Blend
from sqlrec.methods.fusion import Fusion
from sqlrec.methods.knn import Ebcr, Knn
from sqlrec.methods.relevance import ItemRelevance, Unified, UserRelevance
from sqlrec.settings import flag

__all__ = [
    "DEFAULT_METHOD",
    "FIT_COMMAND",
    "METHODS",
    "OPTION_NAMES",
    "Method",
    "method_named",
    "method_written",
]

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (Blend, Baseline, Knn, Ebcr, UserRelevance, ItemRelevance, Unified, Fusion)
}
DEFAULT_METHOD = Blend.name
FIT_COMMAND = "sqlrec fit --method "
OPTION_NAMES = list(dict.fromkeys(name for method in METHODS.values() for name in method.rules()))


def method_named(name: str, options: Mapping[str, Any]) -> Method:
    if name not in METHODS:
        raise SettingsError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    for option in options.keys() - METHODS[name].rules().keys():
        owners = [method.name for method in METHODS.values() if option in method.rules()]
        advice = f" It belongs to {', '.join(owners)}: choose one with --method." if owners else ""
        raise SettingsError(f"{name} has no option {flag(option)}.{advice}")
    return METHODS[name].taken_from(options)


def method_written(text: str, options: Mapping[str, Any] | None = None) -> Method:
    """A method as a command line has it, `ebcr --k 40`, with any `options` on top."""
    if not isinstance(text, str):
        raise SettingsError(f"Name a method, not a {type(text).__name__}. Ratings go in with `load`.")
    try:
        words = shlex.split(text.removeprefix(FIT_COMMAND))
        name, *rest = [part for word in words for part in word.split("=", 1)]
        written = dict(zip(rest[::2], rest[1::2], strict=True))
    except ValueError:
        raise SettingsError(
            f'Write a method as its name and its options, such as "ebcr --k 40"; not {text!r}.'
        ) from None
    named = {option.lstrip("-").replace("-", "_"): value for option, value in written.items()}
    return method_named(name, {**named, **(options or {})})
