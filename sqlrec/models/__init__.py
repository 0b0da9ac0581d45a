"""The methods, by name."""

import shlex
from collections.abc import Mapping
from typing import Any

from sqlrec.errors import SettingsError
from sqlrec.models.method import Method as Method
from sqlrec.models.predictors import PREDICTORS, NoPredictor
from sqlrec.models.rankers import RANKERS
from sqlrec.models.ranking import RULES, Ranking
from sqlrec.settings import Option, flag

# A ranker's name is a method too: that ranker alone.
METHODS = {each.name: each for each in PREDICTORS} | {
    name: NoPredictor for name, ranker in RANKERS.items() if not ranker.needs_predictor
}
DEFAULT_METHOD = "blend"
FIT_COMMAND = "sqlrec fit --method "


def options_of(name: str) -> dict[str, Option]:
    return Ranking.options() | ({} if name in RANKERS else METHODS[name].options())


def method_named(name: str, options: Mapping[str, Any]) -> Method:
    if name not in METHODS:
        raise SettingsError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    for option in options.keys() - options_of(name).keys():
        owners = [other for other in METHODS if option in options_of(other)]
        advice = f" It belongs to {', '.join(owners)}: choose one with --method." if owners else ""
        raise SettingsError(f"{name} has no option {flag(option)}.{advice}")
    if name in RANKERS:
        if options.get("ranker") not in (None, "auto", name):
            raise SettingsError(f"--method {name} is that ranker alone, so it takes no other --ranker.")
        options = {**options, "ranker": name}
    return Method(METHODS[name].taken_from(options), Ranking.taken_from(options))


def changed(method: Method, options: Mapping[str, Any]) -> Method:
    """The method with other options. One that is a ranker alone becomes another with --ranker."""
    name = method.name if method.predicts or options.get("ranker") in (None, "auto") else options["ranker"]
    return method_named(name, {**method.settings(), **options})


OPTION_NAMES = list(dict.fromkeys(option for name in METHODS for option in method_named(name, {}).settings()))


def method_written(text: str, options: Mapping[str, Any] | None = None) -> Method:
    """A method as a command line has it, `ebcr --k 40`, with any `options` on top."""
    if not isinstance(text, str):
        raise SettingsError(f"Name a method, not a {type(text).__name__}. Ratings go in with `load`.")
    try:
        words = shlex.split(text.removeprefix(FIT_COMMAND))
        name, *rest = [
            part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])
        ]
        written = list(zip(rest[::2], rest[1::2], strict=True))
    except ValueError:
        raise SettingsError(
            f'Write a method as its name and its options, such as "ebcr --k 40"; not {text!r}.'
        ) from None
    named: dict[str, Any] = {}
    repeatable = {option for option, declared in Ranking.options().items() if declared.joined}
    for typed, value in written:
        option = typed.lstrip("-").replace("-", "_")
        named[option] = [*named.get(option, ()), value] if option in repeatable else value
    for option, value in (options or {}).items():
        is_rule_too = option in RULES and option in named and value is not None
        more = value if isinstance(value, list | tuple) else [value]
        named[option] = [*named[option], *more] if is_rule_too else value
    return method_named(name, named)
