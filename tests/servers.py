"""Real servers on loopback, started for the tests and stopped after them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder of initdb, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found and find_spec("psycopg") else None


@contextmanager
def postgres_server():
    """Yields the superuser's URL."""
    programs, port = postgres_programs(), free_port()
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text("admin-secret")
        run("initdb", "-U", "admin", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8", "--no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c shared_buffers=256MB"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", settings)
        try:
            yield f"postgresql://admin:admin-secret@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def can_run_spark():
    return bool(find_spec("pyspark") and shutil.which("java"))


@contextmanager
def spark_server():
    """Yields a local session, and the address at which it also serves Spark Connect."""
    from pyspark.sql import SparkSession

    port = free_port()
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "spark.driver.memory": "4g",
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "OFF",
            "spark.sql.shuffle.partitions": 2,
            "spark.sql.warehouse.dir": folder,
            "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
            "spark.connect.grpc.binding.address": "127.0.0.1",
            "spark.connect.grpc.binding.port": port,
        }
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        try:
            yield session, f"sc://127.0.0.1:{port}"
        finally:
            session.stop()
