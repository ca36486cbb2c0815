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
    timeout = pip.get("timeout") or "30"
    if not re.fullmatch(r"\d+\.?\d*", timeout):
        raise CompatError(f"pip's timeout is set to {timeout!r}. Set it to a number of seconds.")
    settings = IndexSettings(
        index_urls=() if no_index else tuple(dict.fromkeys(main + extra)),
        find_links=(*uv_links, *pip.get("find-links", "").split()),
        trusted_hosts=(*_uv("UV_INSECURE_HOST"), *pip.get("trusted-host", "").split()),
        cert=pip.get("cert"),
        client_cert=pip.get("client-cert"),
        proxy=pip.get("proxy"),
        timeout=float(timeout),
    )
    proxies = [
        value for name, value in os.environ.items() if re.fullmatch("(https?|all)_proxy", name.lower())
    ]
    for url in filter(None, (*settings.index_urls, *settings.find_links, settings.proxy, *proxies)):
        _require_escaped_password(url)
    return settings


def without_secrets(text: str) -> str:
    """Hides all up to a URL's last @, since a password may hold any character."""
    return re.sub(r"://\S*@", "://****@", text)


def _require_escaped_password(url: str) -> None:
    """With a bare / ? or #, the user's name is taken for the host, and the password is sent to it or printed.

    A path may have an @ of its own, as an Azure feed's view has, but then a real host comes before it.
    """
    found = re.match(r"(?!file:)\w+://(?P<authority>[^/?#]*)(?P<rest>[/?#].*)@", url)
    if not found:
        return
    is_host = re.fullmatch(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?", found["authority"].rpartition("@")[2])
    if not is_host or re.search("[?#]", found["rest"]):
        raise CompatError(
            f"the address ****@{url.rpartition('@')[2]} has a /, ? or # in its user name or password. "
            "Write those as %2F, %3F and %23."
        )


def _uv(variable: str) -> list[str]:
    """uv lets an index have a name, as in `mirror=https://...`."""
    return [re.sub(r"^[\w.-]+=", "", word) for word in os.environ.get(variable, "").split()]


def _pip_files() -> list[Path]:
    """In the order that pip reads them: the last wins."""
    from platformdirs import site_config_dir

    chosen = os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    folders = [*map(Path, site_config_dir("pip", multipath=True).split(os.pathsep)), Path("/etc")]
    if not (chosen and os.path.exists(chosen)):
        folders += [Path(os.path.expanduser(folder)) for folder in ("~/.pip", "~/.config/pip")]
        folders += [Path(os.environ["XDG_CONFIG_HOME"], "pip")] if os.environ.get("XDG_CONFIG_HOME") else []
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
    named = ((name.lower().replace("_", "-"), value) for name, value in items)
    return {"timeout" if name == "default-timeout" else name: value for name, value in named}  # one option
