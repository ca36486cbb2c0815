"""The package index that the user has configured for pip or uv."""

from __future__ import annotations

import configparser
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from ascend_compat.errors import CompatError

_DEFAULT_INDEX = "https://pypi.org/simple"


@dataclass(frozen=True)
class IndexSettings:
    index_urls: tuple[str, ...]
    """The main index first."""
    find_links: tuple[str, ...]
    trusted_hosts: tuple[str, ...]
    cert: str | None
    client_cert: str | None
    proxy: str | None
    timeout: float


def index_settings() -> IndexSettings:
    """pip's files, under pip's variables, under uv's variables."""
    pip = _pip_options()
    main = _uv("UV_DEFAULT_INDEX") or _uv("UV_INDEX_URL") or [pip.get("index-url") or _DEFAULT_INDEX]
    extra = [*_uv("UV_INDEX"), *_uv("UV_EXTRA_INDEX_URL"), *pip.get("extra-index-url", "").split()]
    no_index = pip.get("no-index", "").lower() in ("1", "true", "yes", "on")
    uv_links = filter(None, os.environ.get("UV_FIND_LINKS", "").split(","))
    timeout = pip.get("timeout") or pip.get("default-timeout") or "30"
    if not re.fullmatch(r"\d+\.?\d*", timeout):
        raise CompatError(f"pip's timeout is set to {timeout!r}. Set it to a number of seconds.")
    return IndexSettings(
        index_urls=() if no_index else tuple(dict.fromkeys(main + extra)),
        find_links=(*uv_links, *pip.get("find-links", "").split()),
        trusted_hosts=(*_uv("UV_INSECURE_HOST"), *pip.get("trusted-host", "").split()),
        cert=pip.get("cert"),
        client_cert=pip.get("client-cert"),
        proxy=pip.get("proxy"),
        timeout=float(timeout),
    )


def _uv(variable: str) -> list[str]:
    """uv lets an index have a name, as in `mirror=https://...`."""
    return [re.sub(r"^[\w.-]+=", "", word) for word in os.environ.get(variable, "").split()]


def _pip_files() -> list[Path]:
    """In the order that pip reads them: the last wins."""
    from platformdirs import site_config_dir, user_config_path

    chosen = os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    folders = [*map(Path, site_config_dir("pip", multipath=True).split(os.pathsep)), Path("/etc")]
    if not (chosen and os.path.exists(chosen)):
        folders += [Path.home() / ".pip", Path.home() / ".config/pip", user_config_path("pip")]
    return [folder / "pip.conf" for folder in [*folders, Path(sys.prefix)]] + (
        [Path(chosen)] if chosen else []
    )


def _pip_options() -> dict[str, str]:
    parser = configparser.RawConfigParser()
    for file in _pip_files():
        try:
            parser.read(file, encoding="utf-8-sig")
        except (configparser.Error, UnicodeError) as error:
            # The parser's own message quotes the line, which may hold a password.
            raise CompatError(f"{file} is not a valid pip configuration ({type(error).__name__}).") from None
    items = [
        item for name in ("global", "install", "download") if name in parser for item in parser.items(name)
    ]
    items += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_") and value]
    return {name.lower().replace("_", "-"): value for name, value in items}
