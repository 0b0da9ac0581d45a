"""What of a URL may be stored and shown, and where the rest comes from when it is needed."""

import os
import re
from pathlib import Path

import sqlalchemy as sa

from sqlrec.errors import SettingsError
from sqlrec.messages import note

# Any other option may hold a secret, since each driver has its own.
_HARMLESS = set(
    "host hostaddr port unix_socket service service_name dbname database catalog schema warehouse role "
    "account region region_name location work_group http_path http_scheme protocol secure driver charset "
    "collation client_encoding application_name source timeout connect_timeout read_timeout write_timeout "
    "sslmode sslrootcert ssl_ca ssl_verify_cert ssl_verify_identity ssl_disabled verify encrypt "
    "trustservercertificate trusted_connection target_session_attrs channel_binding gssencmode mode "
    "uri".split()
)
_SETTING = re.compile(r"(?:-c\s*|--)([\w.-]+)=(?:\\.|\S)*")
_HARMLESS_SETTINGS = {"search_path", "role", "timezone", "statement_timeout", "lock_timeout"}
_SECRET = re.compile(r"pass|pwd|token|secret|key|credential|auth|cert|http_headers", re.IGNORECASE)
_DEFAULT_PORTS = {"postgresql": 5432, "mysql": 3306}

# The whole URLs that `--from` gave this process, by their public forms.
_linked: dict[sa.URL, sa.URL] = {}


def parsed(typed: str, option: str) -> sa.URL:
    try:
        url = sa.make_url(typed)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # A second @ means that part of the password would pass for the host.
    if url is None or (url.host and "@" in f"{url.host}{url.database}"):
        raise SettingsError(
            f"{option} takes a SQLAlchemy URL, such as mariadb+pymysql://user:password@host/shop or "
            "sqlite:///shop.db. In a password, write @ as %40."
        )
    if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
        return url.set(database=str(Path(url.database).resolve()))
    return url


def public(url: sa.URL) -> sa.URL:
    query = {name: value for name, value in url.query.items() if name.lower() in _HARMLESS}
    settings = _SETTING.finditer(" ".join(url.normalized_query.get("options", ())))
    if kept := [each[0] for each in settings if each[1].lower() in _HARMLESS_SETTINGS]:
        query["options"] = " ".join(kept)
    return sa.URL.create(url.drivername, url.username, None, url.host, url.port, url.database, query)


def withheld(url: sa.URL) -> list[str]:
    """The values that no message may repeat. Each may also stand alone in a list or a pair."""
    values = (value for name in _dropped(url) for value in url.normalized_query[name])
    pieces = [piece for value in values for piece in (value, *re.findall(r"[^\s\"'\[\]{}:,=]{8,}", value))]
    return [*filter(None, [url.password]), *(piece for piece in pieces if len(piece) > 3)]


def stored_form(typed: str) -> str:
    """A source's URL as it may be kept. This process remembers the rest."""
    url = parsed(typed, "--from")
    if url != public(url):
        _linked[public(url)] = url
    if dropped := _dropped(url):
        note(
            f"The URL's {', '.join(dropped)} may hold a secret, and is not stored. For later commands, "
            "put the whole URL in SQLREC_FROM."
        )
    return public(url).render_as_string()


def for_reading(stored: str) -> sa.URL:
    url = sa.make_url(stored)
    return next((whole for whole in _known() if public(whole) == public(url)), None) or with_secrets(url)


def with_secrets(url: sa.URL) -> sa.URL:
    """A URL that has none takes the secrets of the same user at the same database, and nothing else."""
    if _secrets_of(url) or url.password or url.get_backend_name() == "sqlite":
        return url
    for whole in _known():
        if _place(whole) == _place(url) and url.username in (None, whole.username):
            return url.set(username=whole.username, password=whole.password).update_query_dict(
                _secrets_of(whole)
            )
    if os.environ.get("SQLREC_FROM"):
        note(f"SQLREC_FROM names another database or user than {public(url)}, so it is not used for that.")
    return url


def product(url: sa.URL) -> str:
    return url.get_backend_name().replace("mariadb", "mysql")


def _dropped(url: sa.URL) -> list[str]:
    """The options that the public form lacks, in whole or in part."""
    kept = public(url).query
    return [name for name, value in url.query.items() if value != kept.get(name)]


def _known() -> list[sa.URL]:
    typed = os.environ.get("SQLREC_FROM")
    return [*_linked.values(), *([parsed(typed, "SQLREC_FROM")] if typed else [])]


def _secrets_of(url: sa.URL) -> dict[str, list[str]]:
    return {
        name: list(values)
        for name, values in url.normalized_query.items()
        if _SECRET.search(name) and name.lower() not in _HARMLESS
    }


def _place(url: sa.URL) -> tuple[object, ...]:
    in_query = (url.query.get(name) for name in ("host", "hostaddr", "port", "unix_socket"))
    return product(url), url.host, url.port or _DEFAULT_PORTS.get(product(url)), url.database, *in_query
