import subprocess
import sys

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.sources import obtain


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def git(folder, *args):
    command = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args]
    return subprocess.check_output(command, text=True).strip()


@pytest.fixture
def checkout(tmp_path):
    folder = write(
        tmp_path / "my vllm@home",
        {
            "vllm/__init__.py": "old = 1",
            "requirements/common.txt": "\ufeffnumpy  # why\r\n\r\n-r cuda.txt\r\n",
            "requirements/cuda.txt": "-r common.txt\n--extra-index-url x\ntorch==2.9.1\n",
            "pyproject.toml": '[project.scripts]\nvllm = "vllm.cli:main"\n',
        },
    )
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "First")
    git(folder, "tag", "v0.16.0")
    write(folder, {"vllm/__init__.py": "new = 1"})
    git(folder, "commit", "-qam", "Second")
    return folder


@pytest.mark.parametrize("below", ["", "/vllm", "/vllm/"])
def test_a_checkout_is_used_in_place(checkout, below):
    source = obtain(f"{checkout}{below}", "vllm")
    head = git(checkout, "rev-parse", "HEAD")
    assert (source.root, source.git) == (checkout, (checkout, head))
    assert source.version == f"0.16.0.dev1+g{head[:9]}"
    assert source.requires == ("numpy", "torch==2.9.1")
    assert source.entry_points == "[console_scripts]\nvllm = vllm.cli:main\n"


@pytest.mark.parametrize("ref", ["v0.16.0", "HEAD~1", "HEAD@{1}"])
def test_a_ref_is_read_without_touching_the_checkout(checkout, ref):
    source = obtain(f"{checkout}@{ref}", "vllm")
    assert (source.package_dir / "__init__.py").read_text() == "old = 1"
    assert (source.version, source.requires) == ("0.16.0", ("numpy", "torch==2.9.1"))
    assert source.git == (checkout, git(checkout, "rev-parse", "HEAD~1"))
    assert git(checkout, "status", "--porcelain") == ""


def test_a_ref_of_the_package_folder(checkout):
    assert obtain(f"{checkout}/vllm@v0.16.0", "vllm").version == "0.16.0"


@pytest.mark.parametrize("ref", ["nope", "", "--all", "HEAD:vllm"])
def test_a_bad_ref(checkout, ref, cache):
    with pytest.raises(CompatError, match="no commit, branch or tag"):
        obtain(f"{checkout}@{ref}", "vllm")
    assert not cache.exists()


def test_a_package_of_another_name_is_found(tmp_path):
    setup = "import sys; sys.exit()\nsetup(entry_points={'vllm.general_plugins': ['a = omni:go']})"
    folder = write(tmp_path / "x", {"src/omni/__init__.py": "", "tests/__init__.py": "", "setup.py": setup})
    source = obtain(str(folder), "vllm_ascend")
    assert (source.package_dir, source.version, source.git) == (folder / "src/omni", "unknown", None)
    assert source.entry_points == "[vllm.general_plugins]\na = omni:go\n"
    write(folder, {"second/__init__.py": ""})
    with pytest.raises(CompatError, match="several packages"):
        obtain(str(folder), "vllm_ascend")


def test_vllm_is_not_taken_for_a_plugin(checkout):
    with pytest.raises(CompatError, match=r"no package vllm_ascend.*It holds vllm"):
        obtain(str(checkout), "vllm_ascend")


def test_the_installed_package_is_not_imported(tmp_path, monkeypatch):
    files = {
        "toy_plugin/__init__.py": "raise SystemExit",
        "vendor-2.0.dist-info/METADATA": "Name: vendor\nVersion: 2.0\n",
        "vendor-2.0.dist-info/RECORD": "toy_plugin/__init__.py,,\n",
    }
    with pytest.raises(CompatError, match="toy-plugin is not installed"):
        obtain(None, "toy_plugin")
    monkeypatch.syspath_prepend(write(tmp_path / "site", files))
    assert obtain(None, "toy_plugin").label == "toy-plugin 2.0 (installed)"
    assert "toy_plugin" not in sys.modules


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (" ", "is empty"),
        ("0.16.x", "not a release number"),
        ("vllm==latest", "not a release number"),
        (__file__, "not a wheel or an sdist"),
        ("{tmp}@main", "not a git repository"),
    ],
)
def test_bad_input(spec, cause, tmp_path):
    with pytest.raises(CompatError, match=cause):
        obtain(spec.format(tmp=tmp_path), "vllm")


def lose(checkout, file):
    blob = git(checkout, "rev-parse", f"HEAD:{file}")
    (checkout / ".git/objects" / blob[:2] / blob[2:]).unlink()


def commit(checkout, files):
    write(checkout, files)
    git(checkout, "add", ".")
    git(checkout, "commit", "-qm", "More")


def test_a_clone_may_lack_anything_but_the_packages_code(checkout):
    commit(
        checkout, {"docs/a.png": "a", "vllm/big [1].json": "b", "vllm/chat.jinja": "c", "vllm/core.py": "d"}
    )
    lose(checkout, "docs/a.png")
    lose(checkout, "vllm/big [1].json")
    found = obtain(f"{checkout}@HEAD", "vllm").package_dir
    assert {file.name for file in found.iterdir()} == {"__init__.py", "chat.jinja", "core.py"}
    commit(checkout, {"vllm/core.py": "e"})
    lose(checkout, "vllm/core.py")
    with pytest.raises(CompatError, match=r"cannot read commit .*core\.py"):
        obtain(f"{checkout}@HEAD", "vllm")


@pytest.mark.parametrize("option", ["--filter=blob:none", "--depth=1"])
def test_a_partial_or_shallow_clone(checkout, tmp_path, option):
    commit(checkout, {"docs/a.png": "a", **{f"vllm/m{number}.py": f"x = {number}" for number in range(9)}})
    git(checkout, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--no-checkout", option, checkout.as_uri(), "clone")
    source = obtain(f"{tmp_path / 'clone'}@HEAD", "vllm")
    assert (source.package_dir / "m8.py").read_text() == "x = 8" and "numpy" in source.requires
    assert len(list(tmp_path.glob("clone/.git/objects/pack/*.pack"))) <= 2  # not a request for each file
    missing = git(tmp_path / "clone", "rev-list", "--objects", "--missing=print", "HEAD")
    assert (f"?{git(checkout, 'rev-parse', 'HEAD:docs/a.png')}" in missing) == ("filter" in option)
