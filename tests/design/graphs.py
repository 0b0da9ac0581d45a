"""What each method's files read. `python -m tests.design.graphs` writes it into the pages beside them."""

import os
import re
from collections import defaultdict

from sqlrec.compiler import Scope, library
from sqlrec.compiler.library import DURABLE_TABLES
from sqlrec.compiler.scope import _Linker
from sqlrec.engines.dialects import POSTGRES
from sqlrec.execution import steps
from sqlrec.models import method_written, phases
from sqlrec.models.fit import Fit
from tests.helpers import ROOT

MARK = re.compile(
    r"<!-- `python -m tests.design.graphs` writes what follows: (the whole path of )?(.*) -->\n"
)
# Only which files are read matters, and no fitted number's value changes that.
TYPICAL = {"ratings": 1500, "users": 50, "items": 40, "catalogue_items": 40, "mean": 3.5, "deviation": 1}
TYPICAL |= {"low": 1, "high": 5, "levels": 5, "events": 900, "event_users": 50, "event_items": 40}
TYPICAL |= {"returning_users": 50, "latest": 9, "repeat_share": 0.5, "user_work": 9, "item_work": 9}


class Anything(dict):
    def __contains__(self, name):
        return True

    def __missing__(self, name):
        return 2


class Reader(_Linker):
    """Renders one file, and notes what it reads in place of going on to that."""

    def __init__(self, scope, stand_ins, inherited):
        super().__init__(scope)
        self.found, self.stand_ins, self.inherited = [], stand_ins, inherited

    def _suppliers(self, name, arguments):
        return [each for each in super()._suppliers(name, arguments) if not each.form_of]

    def _relation(self, name, arguments, reader):
        """A relation that is passed in counts as read by the file that passes it."""
        if name in arguments and name in reader.inputs:
            return name
        self._note(name, arguments)
        for key, (kind, passed) in arguments.items():
            if kind == "relation" and self.inherited.get(key) != [kind, passed]:
                self._note(passed, {other: each for other, each in arguments.items() if other != key})
        return name

    def _note(self, name, arguments):
        if name in self.library.files or self._suppliers(name, arguments):
            self.found.append((self.file_for(name, arguments, "").name, name, arguments))
        else:
            self.found += [
                (each, name, {}) for each in self.stand_ins.get(name, [name] * (name in DURABLE_TABLES))
            ]


def flattened(todo):
    for step in todo:
        if isinstance(step, steps.Iterate | steps.Trial):
            yield from flattened(step.steps)
        else:
            yield step


class Graph:
    def __init__(self, name):
        method = method_written(name)
        self.fit = Fit(method, parameters=TYPICAL | ({} if method.predicts else {"deviation": 0}))
        self.steps = [*method.predictor.steps(self.fit), *self.fit.ranker.steps(self.fit)]
        self.reads, self._seen = defaultdict(dict), set()
        self._values = dict(self.fit.constants) | {"side": "user", "owner": "key"}
        self._variants, self._stand_ins = defaultdict(list), defaultdict(list)
        for step in flattened(phases.steps_of(self.fit, phases.OF_A_TRIAL)):
            if isinstance(step, steps.Let):
                self._values = dict(step.constants) | self._values
            elif isinstance(step, steps.Table):
                self._variants[step.relation].append(step.given)
                for each in step.serves_as:
                    self._stand_ins[each].append(step.relation)
            elif isinstance(step, steps.PairPass) and step.solving:
                self._stand_ins["solution"] = [step.solving.start, step.solving.rows]

    def to_a_list(self):
        """The files whose rows become a ranked list, or the numbers fitted for it; in reading order."""
        fitted_from = [each.relation for each in flattened(self.steps) if isinstance(each, steps.Estimate)]
        stand_ins = [each.relation for each in flattened(self.steps) if getattr(each, "serves_as", None)]
        means = ["totals"] * self.fit.method.predicts
        return self.under(
            "ranked", *means, *stand_ins, *filter(None, fitted_from), *steps.computed_by(self.steps)
        )

    def to_its_reasons(self):
        """The files that `recommendations` reads beyond those."""
        to_a_list = self.to_a_list()
        return [name for name in self.under("recommendations") if name not in to_a_list]

    def under(self, *roots):
        for root in roots:
            self._read(root, {})
        ordered, begun = [], set()

        def visit(name):
            if name not in begun and name in library().files:
                begun.add(name)
                for each in self.reads[name]:
                    visit(each)
                ordered.append(name)

        for root in roots:
            visit(root)
        return ordered

    def _read(self, name, arguments):
        if name not in library().files:
            return
        file = library().files[name]
        arguments = {} if file.stored_as or name in self._variants else arguments
        if (name, repr(arguments)) in self._seen:
            return
        self._seen.add((name, repr(arguments)))
        for given in self._variants.get(name, [{}]):
            inherited = {key: ["value", value] for key, value in given.items()} | arguments
            reader = Reader(Scope(POSTGRES, {}, Anything(self._values)), self._stand_ins, inherited)
            reader.render(file.parts, file, inherited)
            for other, called, passed in reader.found:
                self.reads[name][other] = other if other == called else f"{other} (as {called})"
                self._read(other, passed)


def constants_in(names):
    """Those in the files' queries, and in the macros that they call."""
    found, waiting, called = set(), [library().files[name].parts for name in names], set()
    while waiting:
        text = repr(waiting.pop())
        found |= set(re.findall(r"\['constant', '(\w+)'\]", text))
        for macro in set(re.findall(r"\['call', '(\w+)'", text)) & library().macros.keys() - called:
            called.add(macro)
            waiting.append(library().macros[macro])
    return found


def described(step, depth=1):
    match step:
        case steps.Estimate(relation=None) | steps.Let() | steps.Held() | steps.Phase():
            return ""
        case steps.Estimate():
            return f"the driver reads `{step.relation}`"
        case steps.Targets():
            return f"from here on, only the users in `{step.users}`"
        case steps.PairPass():
            return f"over all pairs of {step.side}s, " + ", ".join(
                f"`{name}`" for name in steps.computed_by([step])
            )
        case steps.Iterate() | steps.Trial() | steps.FoldIn():
            openings = {
                steps.Trial: "a trial, whose tables are thrown away",
                steps.FoldIn: "only at a refresh",
            }
            opening = openings.get(type(step)) or f"up to {step.times} times"
            return f"{opening}:\n{listed(step.steps, depth + 1)}".rstrip()
    given = {name: value for name, value in getattr(step, "given", {}).items() if isinstance(value, str)}
    serving = "".join(f" as `{name}`" for name in getattr(step, "serves_as", ()))
    return f"`{step.relation}`{''.join(f' with ${name} = {value}' for name, value in given.items())}{serving}"


def listed(todo, depth=1):
    texts = filter(None, (described(step, depth) for step in todo))
    return "".join(f"{'   ' * (depth - 1)}1. {text[0].upper()}{text[1:]}\n" for text in texts)


def table(page, graph, names):
    def row(name):
        link = os.path.relpath(ROOT / library().files[name].path, page.parent)
        return f"| [{name}]({link}) | {', '.join(graph.reads[name].values())} |\n"

    return "| File | Reads |\n|---|---|\n" + "".join(map(row, names))


def drawn(page, name, is_whole):
    graph = Graph(name)
    text = f"\n## `{name}`\n\n"
    if is_whole:
        text += f"Its fit takes these steps.\n\n{listed([*phases.counting(graph.fit), *graph.steps])}\n"
    elif graph.steps:
        text += f"Its fit takes these steps of its own.\n\n{listed(graph.steps)}\n"
    to_a_list, to_reasons = graph.to_a_list(), graph.to_its_reasons()
    if is_whole:
        text += f"From the data to a ranked list:\n\n{table(page, graph, to_a_list)}"
        return f"{text}\nFrom there to `recommendations`, with reasons:\n\n{table(page, graph, to_reasons)}"
    own = [
        each
        for each in to_a_list + to_reasons
        if (ROOT / library().files[each].path).is_relative_to(page.parent)
    ]
    return text + table(page, graph, own)


def pages():
    return [page for page in sorted((ROOT / "sql").rglob("README.md")) if MARK.search(page.read_text())]


def methods_on(page):
    return MARK.search(page.read_text())[2].split(", ")


def generated(page):
    text = page.read_text()
    mark = MARK.search(text)
    return text[: mark.end()] + "".join(drawn(page, name, bool(mark[1])) for name in methods_on(page))


if __name__ == "__main__":
    for each in pages():
        each.write_text(generated(each))
