"""Every file of sql/, parsed. The result is kept beside the files, so that no command has to parse them."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from sqlrec.compiler.templates import CompileError, Part, Template, holes

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent
# The tables that migrations make.
DURABLE_TABLES = ("ratings", "events", "items", "users", "sqlrec_superseded")


@dataclass(frozen=True)
class Library:
    files: Mapping[str, Template]
    macros: Mapping[str, Mapping[str, list[Part]]]  # By name, and then by engine or "".
    migrations: Mapping[str, list[list[Part]]] = field(
        default_factory=dict
    )  # Each one's statements, by its text.

    def statements_of(self, migration: str) -> list[list[Part]]:
        if migration in self.migrations:
            return self.migrations[migration]
        from sqlrec.compiler.parser import parse_migration

        return parse_migration(migration, self.macros)

    @cached_property
    def names(self) -> set[str]:
        """All that may be bound to a table."""
        return {*self.files, *DURABLE_TABLES, *(name for file in self.files.values() for name in file.inputs)}

    @cached_property
    def suppliers(self) -> dict[str, list[Template]]:
        """By input, the files that may supply it; by file, its faster forms."""
        found: dict[str, list[Template]] = {}
        for file in self.files.values():
            for name in (*file.supplies, *file.form_of):
                found.setdefault(name, []).append(file)
        return found


@cache
def library() -> Library:
    folder = ROOT / "sql"
    texts = {
        path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in sorted(folder.rglob("*.sql"))
    }
    compiler = [Path(__file__).with_name(name).read_text("utf-8") for name in ("parser.py", "templates.py")]
    migrations = [path.read_text("utf-8") for path in sorted((ROOT / "migrations").glob("*.sql"))]
    digest = hashlib.sha256(json.dumps([texts, compiler, migrations]).encode()).hexdigest()
    kept = folder / "compiled.json"
    with suppress(OSError, ValueError):
        found = json.loads(kept.read_bytes())
        if found["digest"] == digest:
            files = {name: Template(**each) for name, each in found["files"].items()}
            return Library(files, found["macros"], found["migrations"])
    built = compile_library(texts)
    built = replace(built, migrations={text: built.statements_of(text) for text in migrations})
    with suppress(OSError):  # A read-only checkout parses them each time.
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({"digest": digest, **asdict(built)}))
        draft.replace(kept)
    return built


def compile_library(texts: Mapping[str, str]) -> Library:
    """`texts` are by their paths inside sql/."""
    from sqlrec.compiler import parser

    defined = {path: parser.macro_names(text) for path, text in texts.items()}
    macros: dict[str, dict[str, list[Part]]] = {name: {} for names in defined.values() for name in names}
    files: dict[str, Template] = {}
    for path, text in texts.items():
        if defined[path]:
            engine = "".join(path.split(".")[1:-1])
            for name, parts in parser.parse_macros(text, macros).items():
                if macros[name].setdefault(engine, parts) is not parts:
                    raise CompileError(f"sql/{path}: the macro {name} is defined twice.")
            continue
        file = parser.parse_select(path, text, macros)
        if files.setdefault(file.name, file) is not file:
            raise CompileError(f"{file.path}: {files[file.name].path} has the same name.")
    built = Library(files, macros)
    if faults := [f"{file.path}: {fault}." for file in files.values() for fault in _faults(built, file)]:
        raise CompileError("\n".join(faults))
    return built


def _faults(built: Library, file: Template) -> Iterator[str]:
    relations = [hole for hole in holes(file.parts) if hole[0] == "relation"]
    passed = [value[1] for hole in relations for value in hole[3].values() if value[0] == "relation"]
    read = {hole[1] for hole in relations} | set(passed)
    known = {*built.files, *DURABLE_TABLES}
    yield from (
        f"{name} is no file, stored table or declared input" for name in read - known - set(file.inputs)
    )
    yield from (f"the input {name} is never read" for name in set(file.inputs) - read)
    yield from (f"the input {name} hides the file or table of that name" for name in known & set(file.inputs))
    yield from (f"the CTE {name} hides another relation" for name in file.ctes if name in built.names)
    for hole in relations:
        yield from (
            f"nothing in {hole[1]} reads {name}" for name in hole[3].keys() - _read_under(built, hole, set())
        )
    yield from (f"no file has the input {name}" for name in file.supplies if name not in built.names - known)
    yield from (f"there is no file {name}" for name in file.form_of if name not in built.files)


def _read_under(built: Library, relation: Part, seen: set[str]) -> set[str]:
    """The constants and inputs that are read by the files that a relation may lead to."""
    passed = [value[1] for value in relation[3].values() if value[0] == "relation"]
    suppliers = [each.name for name in (relation[1], *passed) for each in built.suppliers.get(name, [])]
    found = set()
    for name in {relation[1], *passed, *suppliers} & built.files.keys() - seen:
        seen.add(name)
        file = built.files[name]
        called = [
            built.macros[hole[1]]
            for hole in holes(file.parts)
            if hole[0] == "call" and hole[1] in built.macros
        ]
        found |= {
            *file.inputs,
            *re.findall(r'\["constant", "(\w+)"\]', json.dumps([file.parts, called, file.supplies])),
        }
        for hole in holes(file.parts):
            found |= _read_under(built, hole, seen) if hole[0] == "relation" else set()
    return found
