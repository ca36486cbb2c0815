"""Indexes that refuse, secrets in addresses, damaged caches, full disks and users without a home."""

import errno
import http.server
import json
import os
import pwd
import socket
import threading

import pytest

from ascend_compat import cli
from ascend_compat.sources import archive, obtain
from ascend_compat.sources.settings import index_settings


@pytest.fixture
def refusal(capsys):
    """What `check` says when it cannot get a release. It must exit with 2, since 1 means breaks."""

    def run():
        assert cli.main(["check", "--plugin", "0.14.0rc1", "--new", "0.16.0"]) == 2
        return capsys.readouterr().err

    return run


@pytest.fixture
def closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


@pytest.mark.parametrize("status", [401, 403, 429, 500, 503])
def test_an_index_that_refuses_is_not_said_to_lack_the_project(refusal, monkeypatch, status):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

        def log_message(self, *args):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{server.server_port}/")
        said = refusal()
        server.shutdown()
    assert f"({status})" in said and "no project" not in said and "secret" not in said


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "cannot fetch"), ("socks", "socks5://")])
def test_a_socks_proxy_is_used_or_named(refusal, index, monkeypatch, closed_port, scheme, cause):
    monkeypatch.setenv("all_proxy", f"{scheme}://me:secret@127.0.0.1:{closed_port}")
    said = refusal()
    assert cause in said and "secret" not in said
    assert index.requests == []


@pytest.mark.parametrize(
    "variable", ["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_INDEX", "PIP_PROXY", "https_proxy"]
)
@pytest.mark.parametrize("password", ["sec#ret", "sec/ret", "sec?ret", "12/secret", "s@ec/ret", "sec@ret"])
def test_no_part_of_a_password_is_printed(refusal, monkeypatch, closed_port, variable, password):
    monkeypatch.setenv(variable, f"http://me:{password}@127.0.0.1:{closed_port}/simple")
    said = refusal()
    assert not any(part in said.replace("secrets", "") for part in ("sec", "ret", "me:"))


def test_a_path_may_have_an_at_sign(monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", feed := "http://me:token@127.0.0.1/feed@Local/simple")
    assert index_settings().index_urls == (feed,)


@pytest.mark.parametrize("variable", ["PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT"])
@pytest.mark.parametrize("key", ["timeout", "default-timeout"])
def test_the_environments_timeout_wins_as_in_pip(tmp_path, monkeypatch, key, variable):
    (tmp_path / "pip.conf").write_text(f"[global]\n{key} = 5\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    assert index_settings().timeout == 5
    monkeypatch.setenv(variable, "7")
    assert index_settings().timeout == 7


@pytest.mark.parametrize(
    "damage",
    [
        lambda root: (root / "vllm/a.py").unlink(),
        lambda root: (root / "vllm/a.py").write_text(""),
        lambda root: (root / "vllm/configs/b.json").unlink(),
        lambda root: (root / "vllm-0.16.0.dist-info/METADATA").unlink(),
        lambda root: (root / ".files.json").write_text("{"),
        lambda root: [(root / name).unlink() for name in (".files.json", "vllm/a.py")],
    ],
)
def test_a_damaged_release_is_fetched_again(index, sdist, damage):
    index.publish("vllm", sdist(files={"vllm/a.py": "x = 1", "vllm/configs/b.json": "{}"}))
    source = obtain("0.16.0", "vllm")
    damage(source.root)
    assert obtain("0.16.0", "vllm") == source
    assert [(source.package_dir / name).read_text() for name in ("a.py", "configs/b.json")] == ["x = 1", "{}"]
    assert json.loads((source.root / ".files.json").read_text())


def test_a_full_disk_is_named_with_the_space_that_is_needed(refusal, index, sdist, cache, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    index.publish("vllm-ascend", sdist("vllm_ascend", "0.14.0rc1"))
    monkeypatch.setattr(archive, "_copy_links", full)
    said = refusal()
    assert f"{cache} is full" in said and "1 GB" in said and "ASCEND_COMPAT_CACHE" in said
    assert [path.name for path in (cache / "sources").iterdir()] == [".work"]


def test_a_user_without_a_home_is_told_of_the_variable_and_needs_nothing_else(
    refusal, index, sdist, monkeypatch
):
    def nobody(uid):
        raise KeyError(uid)

    monkeypatch.setattr(pwd, "getpwuid", nobody)
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    index.publish("vllm", sdist())
    assert obtain("0.16.0", "vllm").version == "0.16.0"
    with monkeypatch.context() as patch:
        patch.delenv("PIP_CONFIG_FILE")
        assert index_settings().index_urls[0] == index.url
    monkeypatch.delenv("ASCEND_COMPAT_CACHE")
    assert "Set ASCEND_COMPAT_CACHE" in refusal()
