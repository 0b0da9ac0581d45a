"""Turns the files in sql/ into statements. `sql/README.md` describes what a file may say."""

from sqlrec.compiler.library import library
from sqlrec.compiler.scope import Scope, Source, Subquery, macro
from sqlrec.compiler.templates import CompileError

__all__ = ["CompileError", "Scope", "Source", "Subquery", "library", "macro"]
