"""`killed.py N ARGUMENT...` runs a command, and dies of SIGKILL during its Nth statement that writes."""

import os
import signal
import sys
import threading
from itertools import count

from sqlrec.cli import main
from sqlrec.engines.duck import DuckEngine

statements = count(1)


def doom(engine_class):
    execute = engine_class.execute

    def execute_or_die(engine, sql):
        if next(statements) != int(sys.argv[1]):
            return execute(engine, sql)
        killer = threading.Timer(0.001, os.kill, [os.getpid(), signal.SIGKILL])
        killer.start()
        execute(engine, sql)
        killer.join()

    engine_class.execute = execute_or_die


if __name__ == "__main__":
    if "://" in sys.argv[-1]:
        from sqlrec.engines.postgres import PostgresEngine

        doom(PostgresEngine)
    else:
        doom(DuckEngine)
    main(sys.argv[2:])
