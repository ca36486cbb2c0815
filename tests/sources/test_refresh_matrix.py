"""tools/refresh_matrix.py, against the local index of these tests."""

from ascend_compat.resolve.evidence import fingerprint
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain
from tools.refresh_matrix import main

MATRIX = """
schema: 1
vllm: {0.16.0: {torch: by hand}}
plugins: {0.16.0rc1: {vllm: 0.16.0, cann: by hand}}
pairs: [{plugin: 0.16.0rc1, vllm: 0.16.0, status: native, reason: kept}]
"""
PIN = "a1" * 20


def plugin(sdist, version, files):
    info = f"Name: vllm_ascend\nVersion: {version}\n"
    info += "Requires-Dist: torch==2.9.0\nRequires-Dist: torch-npu==2.9.0.post1\n"
    return sdist("vllm_ascend", version, {"PKG-INFO": info, **files})


def test_new_releases_are_added_once(index, sdist, tmp_path, capsys):
    file = tmp_path / "matrix.yaml"
    file.write_text(MATRIX)
    built = {"vllm/_version.py": "__commit_id__ = commit_id = 'g012345678'"}
    for version in ("0.9.0", "0.16.0", "0.16.1", "0.17.0rc1", "0.17.0"):
        index.publish("vllm", sdist(version=version, files=built))
    with_a_row = {
        "docs/source/community/versioning_policy.md": "| v0.17.0 | v0.17.0 | >= 3.10, < 3.13 | 9.0.1 |",
        "Dockerfile": "FROM ascend/cann:8.5.0-910b",
    }
    without = {
        "Dockerfile": 'ARG CANN_VERSION="9.0.0"\nARG VLLM_TAG=v0.17.0',
        "README.md": "  - Python >= 3.10, < 3.12\n",
        ".github/vllm-main-verified.commit": PIN,
    }
    index.publish("vllm-ascend", plugin(sdist, "0.17.0", with_a_row))
    index.publish("vllm-ascend", plugin(sdist, "0.17.0rc1", without))

    assert main([str(file)]) == 0
    matrix = load_matrix(file)
    assert {name: (each.torch, each.patch_of) for name, each in matrix.vllm.items()} == {
        "0.16.0": ("by hand", None),
        "0.16.1": ("2.9.1", "0.16.0"),
        "0.17.0": ("2.9.1", None),
    }
    assert matrix.vllm["0.17.0"].commits == ("012345678",)
    assert matrix.vllm["0.17.0"].code == (fingerprint(obtain("0.17.0", "vllm").package_dir),)
    assert [(p.vllm, p.torch_npu, p.cann, p.python, p.pin) for p in matrix.plugins.values()][1:] == [
        ("0.17.0", "2.9.0.post1", "9.0.0", ">=3.10,<3.12", PIN),
        ("0.17.0", "2.9.0.post1", "9.0.1", ">=3.10,<3.13", None),
    ]
    assert matrix.pins == {PIN: ("0.17.0",)}
    assert [(pair.plugin, pair.vllm, pair.reason) for pair in matrix.pairs.values()] == [
        ("0.16.0rc1", "0.16.0", "kept"),
        ("0.16.0rc1", "0.16.1", None),
        ("0.16.0rc1", "0.17.0", None),
        ("0.17.0rc1", "0.17.0", None),
        ("0.17.0", "0.17.0", None),
    ]

    written = file.read_text()
    capsys.readouterr()
    assert main([str(file)]) == 0
    assert (capsys.readouterr().out, file.read_text()) == ("No new releases.\n", written)


def test_a_plugin_for_an_unknown_vllm_changes_nothing(index, sdist, tmp_path, capsys):
    file = tmp_path / "matrix.yaml"
    file.write_text(MATRIX)
    index.publish("vllm", sdist(version="0.16.1"))
    index.publish("vllm-ascend", plugin(sdist, "0.18.0rc1", {"Dockerfile": "ARG VLLM_TAG=v0.18.0"}))
    assert main([str(file)]) == 2
    assert "written for vLLM 0.18.0" in capsys.readouterr().err
    assert file.read_text() == MATRIX
