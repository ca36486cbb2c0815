"""A toy checkout of this project, with toy releases in its cache."""

import json
import sys
import textwrap

import pytest
import yaml
from packaging.version import Version

from ascend_compat import cli
from ascend_compat.check.syntax.store import Store
from ascend_compat.cli import new
from ascend_compat.draft import changes, probes
from ascend_compat.resolve import catalogue, matrix
from ascend_compat.resolve.evidence import fingerprint
from ascend_compat.sources import names
from tools.build_index import rows_of


class Checkout:
    def __init__(self, folder, capsys):
        self.root, self.cache, self.capsys = folder / "my checkout", folder / "cache", capsys
        (self.root / "shims").mkdir(parents=True)
        (self.root / "shims/__init__.py").touch()
        self.matrix = {"schema": 1, "vllm": {}, "plugins": {}, "pairs": []}

    def tree(self, root, package, files):
        for name, text in {"__init__.py": "", **files}.items():
            (root / package / name).parent.mkdir(parents=True, exist_ok=True)
            (root / package / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return root / package

    def release(self, version, files, written_for=None):
        package, section = ("vllm_ascend", "plugins") if written_for else ("vllm", "vllm")
        files = {
            "_version.py": f"__version__ = {version!r}",
            "stamp.py": "#" * len(self.matrix[section]),
            **files,
        }
        tree = self.tree(self.cache / "sources" / f"{package}-{version}", package, files)
        self.matrix[section][version] = {"code": [fingerprint(tree)], "vllm": written_for}
        self.index = self._index()
        (self.root / "version_matrix.yaml").write_text(yaml.safe_dump(self.matrix))

    def _index(self):
        releases = sorted(self.matrix["vllm"], key=Version)
        folders = [self.cache / "sources" / f"vllm-{name}" / "vllm" for name in releases]
        return names.Index(names.write({"vllm": releases}, rows_of(folders, Store(self.cache / "index"))))

    def upgrade(self, plugin, old, new):
        self.release("1.0.0", old)
        self.release("1.1.0", new)
        self.release("1.0.0rc1", {"use.py": plugin}, written_for="1.0.0")

    def run(self, *args):
        for name in [name for name in sys.modules if name.startswith(f"{catalogue.GROUP}.v1_")]:
            del sys.modules[name]
        status = cli.main(list(map(str, args)))
        self.out, self.err = self.capsys.readouterr()
        return status

    def new(self, *args, new="1.1.0"):
        assert self.run("new", "--plugin", "1.0.0rc1", "--new", new, "--format", "json", *args) == 0, self.err
        return json.loads(self.out)["shims"]

    def check(self, new="1.1.0"):
        return self.run("check", "--plugin", "1.0.0rc1", "--old", "1.0.0", "--new", new)

    def text(self, shim):
        return (self.root / shim["file"]).read_text(encoding="utf-8")

    def move_into_place(self, draft):
        place = self.root / draft["file"].removeprefix("drafts/")
        place.parent.mkdir(exist_ok=True)
        return (self.root / draft["file"]).rename(place)

    def files(self):
        return {
            path: path.is_file() and path.read_bytes()
            for path in self.root.rglob("*")
            if path.suffix != ".lock" and ".index" not in path.parts
        }


@pytest.fixture
def checkout(tmp_path, monkeypatch, capsys):
    checkout = Checkout(tmp_path, capsys)
    catalogue.load_catalogue()  # so that the toy folder does not become the package of the real shims
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(checkout.cache))
    monkeypatch.setattr("ascend_compat.sources.index.download", lambda *args: pytest.fail(f"fetched {args}"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for module in (catalogue, matrix, new):
        monkeypatch.setattr(module, "data_path", lambda name: checkout.root / name)
    for module in (changes, probes):
        monkeypatch.setattr(module, "load_index", lambda: checkout.index)
    return checkout
