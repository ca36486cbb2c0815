import importlib.metadata
import os
import socket
import subprocess
import sys
import zipfile

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.sources import obtain
from ascend_compat.sources.settings import index_settings


def entries(cache):
    return sorted(path.name for path in cache.glob("sources/*") if path.name != ".work")


def test_a_release_is_fetched_once_with_or_without_v(index, sdist):
    index.publish("vllm", sdist(files={"vllm/configs/a.json": "{}", "vllm/_C.abi3.so": "x"}))
    source = obtain("v0.16.0", "vllm")
    assert (source.version, source.label, source.requires) == ("0.16.0", "vllm 0.16.0", ("torch==2.9.1",))
    assert sorted(os.listdir(source.root)) == [".files.json", "vllm", "vllm-0.16.0.dist-info"]
    assert sorted(os.listdir(source.package_dir)) == ["__init__.py", "configs"]
    index.requests.clear()
    assert obtain("0.16.0", "vllm") == source
    assert index.requests == []


def test_the_sdist_is_preferred_and_any_wheel_will_do(index, sdist, wheel):
    for archive in (wheel("0.15.0"), wheel("0.16.0"), sdist()):
        index.publish("vllm", archive)
    obtain("0.16.0", "vllm")
    assert not any(path.endswith(".whl") for path in index.requests)
    (distribution,) = importlib.metadata.distributions(path=[str(obtain("0.15.0", "vllm").root)])
    assert distribution.version == "0.15.0"
    assert [point.value for point in distribution.entry_points] == ["vllm.cli:main"]


def test_another_project_by_name(index, sdist):
    index.publish("lm-cache", sdist("lm_cache", "1.0"))
    assert obtain("LM-Cache==1.0", "vllm_ascend").package_dir.name == "lm_cache"
    with pytest.raises(CompatError, match="has no package vllm"):
        obtain("lm-cache==1.0", "vllm")


def test_an_unknown_version_names_the_nearest(index, sdist, cache):
    index.publish("vllm", sdist())
    with pytest.raises(CompatError, match=r"no vllm 0\.16\.7\. The nearest are 0\.16\.0"):
        obtain("0.16.7", "vllm")
    with pytest.raises(CompatError, match=r"(?s)no project vllm-ascend.*404"):
        obtain("0.16.0", "vllm_ascend")
    assert entries(cache) == []


def test_a_wrong_hash_keeps_nothing_and_a_retry_works(index, sdist, cache):
    index.publish("vllm", sdist(), sha256="0" * 64)
    with pytest.raises(CompatError, match="sha256 hash"):
        obtain("0.16.0", "vllm")
    assert entries(cache) == []
    (index.folder / "vllm/index.html").unlink()
    index.publish("vllm", sdist())
    assert obtain("0.16.0", "vllm").version == "0.16.0"


def test_an_index_that_is_down_is_named_without_its_password(monkeypatch):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{ours.getsockname()[1]}/simple")
        with pytest.raises(CompatError, match=r"cannot fetch .*127\.0\.0\.1") as caught:
            obtain("0.16.0", "vllm")
    assert "secret" not in str(caught.value)


def test_what_a_killed_run_left_is_cleared(index, sdist, cache):
    index.publish("vllm", sdist())
    (cache / "sources/.work/vllm-0.16.0/root/vllm/half").mkdir(parents=True)
    assert os.listdir(obtain("0.16.0", "vllm").package_dir) == ["__init__.py"]
    assert not (cache / "sources/.work/vllm-0.16.0").exists()


def test_parallel_runs_download_once_and_a_cached_run_imports_nothing_heavy(index, sdist):
    index.publish("vllm", sdist())
    code = "import sys, ascend_compat.sources as s; s.obtain('0.16.0', 'vllm'); print(*sys.modules)"
    command = [sys.executable, "-c", code]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sum(path.endswith(".tar.gz") for path in index.requests) == 1
    loaded = subprocess.check_output(command, text=True).split()
    assert not {"unearth", "httpx", "rich", "filelock", "tarfile"} & set(loaded)


def test_an_index_in_a_folder_set_in_pip_conf(index, sdist, tmp_path, monkeypatch):
    index.publish("vllm", sdist())
    (tmp_path / "pip.conf").write_text(f"[global]\nindex_url = {index.folder.as_uri()}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.delenv("PIP_INDEX_URL")
    # The machine's own files are still read, so these keep every look-up local.
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", index.folder.as_uri())
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "absent"))
    assert index_settings().index_urls == (index.folder.as_uri(),)
    assert obtain("0.16.0", "vllm").version == "0.16.0"
    assert index.requests == []


def test_the_variables_of_uv_come_before_those_of_pip(monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", "mirror=file:///main")
    monkeypatch.setenv("UV_INDEX", "file:///a b=file:///b")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "file:///c")
    assert index_settings().index_urls == ("file:///main", "file:///a", "file:///b", "file:///c")


def test_no_index_does_not_fall_back_on_the_public_one(monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(CompatError, match="no package index is set"):
        obtain("0.16.0", "vllm")


def test_an_sdist_of_another_commit_gives_way_to_the_wheel(index, sdist, tmp_path):
    def built_from(commit):
        return {"vllm_ascend/__init__.py": "", "vllm_ascend/_version.py": f"__commit_id__ = 'g{commit}'"}

    wheel = tmp_path / "vllm_ascend-0.21.0rc1-cp311-cp311-some_platform.whl"
    with zipfile.ZipFile(wheel, "w") as zipped:
        for name, text in built_from("80610e443").items():
            zipped.writestr(name, text)
    for archive in (wheel, sdist("vllm_ascend", "0.21.0rc1", built_from("35d600725"))):
        index.publish("vllm-ascend", archive)
    assert "80610e443" in (obtain("0.21.0rc1", "vllm_ascend").package_dir / "_version.py").read_text()
