"""Parses sql/ when the package is built, so that no installed command has to."""

import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileSql(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_sql = "from sqlrec.compiler import library; library()"
        subprocess.run([sys.executable, "-c", compile_sql], cwd=self.root, check=True)
