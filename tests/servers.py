"""Real servers on loopback, started for the tests and stopped after them."""

import json
import os
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

TWO_EXECUTORS = "local-cluster[2,1,2048]"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder of initdb, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found and find_spec("psycopg") else None


@contextmanager
def postgres_server(replica_of=None):
    """Yields the superuser's URL."""
    programs, port = postgres_programs(), free_port()
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        if replica_of:
            run("pg_basebackup", "-d", replica_of, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        else:
            Path(folder, "password").write_text("admin-secret")
            run(
                "initdb",
                "-U",
                "admin",
                "-A",
                "scram-sha-256",
                "--pwfile",
                "password",
                "-E",
                "UTF8",
                "--no-sync",
            )
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c shared_buffers=256MB"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", settings)
        try:
            yield f"postgresql://admin:admin-secret@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def pgbouncer_program():
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def pgbouncer(url, mode):
    """Yields the URL of a pool in front of that server."""
    port, server_port = free_port(), urlsplit(url).port
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text('"admin" "admin-secret"')
        Path(folder, "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server_port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_file = users\npool_mode = {mode}\n"
        )
        command, owner = [pgbouncer_program(), "pool.ini"], "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen(command, cwd=folder, user=owner, stderr=subprocess.PIPE, text=True) as pool:
            try:
                assert any("process up" in line for line in pool.stderr)
                yield url.replace(f":{server_port}/", f":{port}/")
            finally:
                pool.kill()


def mariadb_program(name="mariadbd"):
    return find_spec("pymysql") and shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def mariadb_server():
    """Yields the URL of a database `shop`, for a user with a password. The server's zone is not UTC."""
    port, as_root = free_port(), ["--user=root"] * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        shared = ["--no-defaults", f"--datadir={folder}/data", *as_root]
        subprocess.run([mariadb_program("mariadb-install-db"), *shared], check=True, capture_output=True)
        Path(folder, "start.sql").write_text(
            "create database shop;\ncreate user analyst@'127.0.0.1' identified by 's3cr@t-word';\n"
            "grant all on *.* to analyst@'127.0.0.1';\n"
        )
        settings = [
            f"--port={port}",
            "--bind-address=127.0.0.1",
            f"--socket={folder}/socket",
            "--skip-name-resolve",
        ]
        settings += [f"--init-file={folder}/start.sql", "--default-time-zone=+05:00"]
        with subprocess.Popen(
            [mariadb_program(), *shared, *settings], stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                assert any("ready for connections" in line for line in server.stderr)
                yield f"mariadb+pymysql://analyst:s3cr%40t-word@127.0.0.1:{port}/shop"
            finally:
                server.kill()


@contextmanager
def cut_after(url, limit):
    """Yields the URL of a relay to that server, which hangs up once a connection has carried so many bytes.

    `limit` is a list of one number, which the caller may change.
    """
    server_port = urlsplit(url).port

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server_port)) as server:
                other, carried = {self.request: server, server: self.request}, 0
                while carried < limit[0]:
                    source = select.select(list(other), [], [])[0][0]
                    if not (data := source.recv(4096)):
                        return
                    other[source].sendall(data)
                    carried += len(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield url.replace(f":{server_port}/", f":{relay.server_address[1]}/")
        finally:
            relay.shutdown()


def can_run_spark():
    return bool(find_spec("pyspark") and shutil.which("java"))


@contextmanager
def spark_server(more_settings=(), master="local[2]"):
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
            "spark.sql.warehouse.dir": folder,
            "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
            "spark.connect.grpc.binding.address": "127.0.0.1",
            "spark.connect.grpc.binding.port": port,
            **dict(more_settings),
        }
        session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
        try:
            yield session, f"sc://127.0.0.1:{port}"
        finally:
            session.stop()


@contextmanager
def spark_process(master, more_settings=()):
    """Yields the address of a new Spark, and its process. One process can hold only one."""
    # Executors are started from an installation, which pip's package does not say that it is.
    home = {"SPARK_HOME": find_spec("pyspark").submodule_search_locations[0], "SPARK_SCALA_VERSION": "2.13"}
    command = [sys.executable, __file__, master, json.dumps(dict(more_settings))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=os.environ | home, text=True, **pipes) as server,
    ):
        yield next(line.strip() for line in server.stdout if line.startswith("sc://")), server


def executors_of(process_id):
    """The ids of the executors that this process has started, however far down."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It may have ended meanwhile.
            if f"PPid:\t{process_id}\n" in (process / "status").read_text():
                is_executor = b"CoarseGrainedExecutorBackend" in (process / "cmdline").read_bytes()
                yield from [int(process.name)] if is_executor else executors_of(process.name)


if __name__ == "__main__":
    with spark_server(json.loads(sys.argv[2]), sys.argv[1]) as (_, address):
        print(address, flush=True)
        sys.stdin.read()
