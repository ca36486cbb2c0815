import functools
import hashlib
import http.server
import io
import os
import tarfile
import threading
import zipfile

import pytest


class Index:
    """A package index in a folder."""

    def __init__(self, folder):
        self.folder = folder
        self.requests = []

    def publish(self, project, archive, sha256=None):
        page = self.folder / project
        page.mkdir(parents=True, exist_ok=True)
        (page / archive.name).write_bytes(archive.read_bytes())
        sha256 = sha256 or hashlib.sha256(archive.read_bytes()).hexdigest()
        with (page / "index.html").open("a") as html:
            html.write(f'<a href="{archive.name}#sha256={sha256}">{archive.name}</a>\n')


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, and none of the machine's index settings."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "no index").as_uri())
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "the cache"))
    return tmp_path / "the cache"


@pytest.fixture
def index(tmp_path, monkeypatch, cache):
    index = Index(tmp_path / "simple")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *args):
            index.requests.append(self.path)

        def log_error(self, *args):
            pass

    handler = functools.partial(Handler, directory=index.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        index.url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("PIP_INDEX_URL", index.url)
        yield index
        server.shutdown()


@pytest.fixture
def sdist(tmp_path):
    def make(name="vllm", version="0.16.0", files=None, members=()):
        files = {
            "PKG-INFO": f"Name: {name}\nVersion: {version}\nRequires-Dist: torch==2.9.1\n\nVersion: prose",
            f"{name}/__init__.py": "raise SystemExit('imported')",
            "setup.py": "raise SystemExit('built')",
            "tests/__init__.py": "",
            **(files or {}),
        }
        path = tmp_path / f"{name}-{version}.tar.gz"
        with tarfile.open(path, "w:gz") as tar:
            for file, text in files.items():
                info = tarfile.TarInfo(f"{name}-{version}/{file}")
                info.size = len(text.encode())
                tar.addfile(info, io.BytesIO(text.encode()))
            for member, kind, target in members:
                info = tarfile.TarInfo(member)
                info.type, info.linkname = kind, target
                tar.addfile(info)
        return path

    return make


@pytest.fixture
def wheel(tmp_path):
    def make(version="0.15.0", files=None):
        files = {
            f"vllm-{version}.dist-info/METADATA": f"Name: vllm\r\nVersion: {version}\r\n",
            f"vllm-{version}.dist-info/entry_points.txt": "[console_scripts]\nvllm = vllm.cli:main\n",
            "vllm/__init__.py": "",
            **(files or {}),
        }
        path = tmp_path / f"vllm-{version}-cp38-abi3-some_other_platform.whl"
        with zipfile.ZipFile(path, "w") as zipped:
            for file, text in files.items():
                zipped.writestr(file, text)
        return path

    return make
