"""Finds and downloads a release's archive. Slow to import, so only a cache miss imports it."""

from __future__ import annotations

import hashlib
import logging
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import cast

import httpx
import socksio
from packaging.version import Version
from unearth import Link, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient

from ascend_compat.errors import CompatError
from ascend_compat.sources.archive import SUFFIXES
from ascend_compat.sources.progress import byte_progress
from ascend_compat.sources.settings import IndexSettings, index_settings, without_secrets

_CONFIGURE = "The index is the one set for pip or uv (pip.conf, PIP_INDEX_URL, UV_DEFAULT_INDEX)."


def published(project: str) -> list[Version]:
    """The project's releases that are not yanked, oldest first."""
    with _session() as (settings, client):
        files = _files(settings, client, project)
    return sorted(version for version, links in files.items() if not all(link.is_yanked for link in links))


def download(project: str, version: Version, folder: Path, *, wheel: bool = False) -> Path:
    """With `wheel`, what pip would install, however large."""
    with _session() as (settings, client):
        files = _files(settings, client, project, version)
        if version not in files:
            below = [known for known in sorted(files) if known < version][-2:]
            above = [known for known in sorted(files) if known > version][:2]
            nearest = ", ".join(map(str, below + above))
            raise CompatError(f"the package index has no {project} {version}. The nearest are {nearest}.")
        wheels = [link for link in files[version] if wheel and link.is_wheel]
        return _save(client, min(wheels or files[version], key=_preference), folder)


def _preference(link: Link) -> tuple[bool, bool, bool]:
    """A pure wheel, then the sdist, then a compiled wheel for any platform, which is ten times larger.

    vllm-ascend's sdists lack only what its build makes: _build_info.py and the compiled operators.
    """
    return link.is_yanked, not link.filename.endswith("-none-any.whl"), link.is_wheel


@contextmanager
def _session() -> Iterator[tuple[IndexSettings, PyPIClient]]:
    settings = index_settings()
    verify: ssl.SSLContext | bool = True
    try:
        if settings.cert or settings.client_cert:
            verify = ssl.create_default_context(cafile=settings.cert)
            if settings.client_cert:
                verify.load_cert_chain(settings.client_cert)
    except OSError as error:
        raise CompatError(f"cannot load the certificate that is set for pip: {error}") from None
    try:
        client = PyPIClient(
            trusted_hosts=settings.trusted_hosts,
            verify=verify,
            timeout=settings.timeout,
            proxy=settings.proxy,
            follow_redirects=True,
        )
    except (ValueError, httpx.InvalidURL) as error:
        raise CompatError(
            f"cannot use the proxy that is set: {without_secrets(str(error))}. "
            "Its address must start with http://, https:// or socks5://."
        ) from None
    with client:
        try:
            client.auth = MultiDomainBasicAuth(prompting=False, index_urls=list(settings.index_urls))
            yield settings, client
        except httpx.RequestError as error:
            raise _refusal(f"cannot fetch {error.request.url}: {error or type(error).__name__}") from None
        except (httpx.InvalidURL, socksio.ProtocolError, ValueError) as error:
            raise _refusal(f"cannot read the package index: {type(error).__name__}: {error}") from None


def _refusal(cause: str) -> CompatError:
    return CompatError(f"{without_secrets(cause).rstrip('.')}. {_CONFIGURE}")


def _files(
    settings: IndexSettings, client: PyPIClient, project: str, version: Version | None = None
) -> dict[Version, list[Link]]:
    indexes, links = (
        [place for place in places if "://" in place or os.path.exists(place)]
        for places in (settings.index_urls, settings.find_links)
    )
    if not indexes and not links:  # unearth would fall back on the public index
        raise _refusal(f"cannot look for {project}: no package index is set")
    fetcher = cast(Fetcher, client)  # unearth's own client differs from its protocol in types only
    finder = PackageFinder(fetcher, index_urls=indexes, find_links=links, ignore_compatibility=True)
    # unearth only logs a page that it was refused, and that is the cause if nothing is found.
    refusals = BufferingHandler(capacity=1000)
    refusals.setLevel(logging.WARNING)
    logging.getLogger("unearth").addHandler(refusals)
    files: dict[Version, list[Link]] = {}
    try:
        for found in finder.find_all_packages(project, allow_yanked=True):
            if found.version and found.link.filename.endswith(SUFFIXES):
                files.setdefault(Version(found.version), []).append(found.link)
    finally:
        logging.getLogger("unearth").removeHandler(refusals)
    causes = [record.getMessage() for record in refusals.buffer]
    troubles = [cause for cause in causes if "(404)" not in cause]  # a 404 is an answer: it is not there
    if troubles and (not files or (version and version not in files)):
        raise _refusal(f"cannot look for {project}: {'; '.join(troubles)}")
    if not files:
        raise _refusal(
            f"the package index has no project {project}: {'; '.join(causes) or 'its page is empty'}"
        )
    return files


def _save(client: PyPIClient, link: Link, folder: Path) -> Path:
    stated = link.hashes or ({link.hash_name: link.hash} if link.hash_name and link.hash else {})
    hashers = {name: hashlib.new(name) for name in stated if name in hashlib.algorithms_guaranteed}
    file = folder / link.filename
    with client.get_stream(link.url_without_fragment, headers={"Accept-Encoding": "identity"}) as response:
        if response.status_code != 200:
            raise _refusal(f"cannot fetch {link.url}: status {response.status_code}")
        size = int(response.headers.get("Content-Length", 0)) or None
        with file.open("wb") as out, byte_progress(f"Downloading {link.filename}", size) as done:
            for chunk in response.iter_raw():
                out.write(chunk)
                for hasher in hashers.values():
                    hasher.update(chunk)
                done(out.tell())
    for name, hasher in hashers.items():
        if hasher.hexdigest() != stated[name].lower():
            raise CompatError(
                f"{link.redacted} does not have the {name} hash that the index states: it is truncated "
                "or was changed. Nothing was kept. Try again, or use another index."
            )
    return file
