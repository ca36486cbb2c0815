"""A file is replaced whole, and a write that fails names the right folder and the fix."""

import errno
import os
import subprocess
import sys

import pytest

from ascend_compat import cli
from ascend_compat.files import write_whole
from ascend_compat.sources.cache import explain_file_error


def test_a_link_stays_a_link_and_the_file_keeps_its_mode(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_whole(link, "版本\n")
    assert (
        link.is_symlink() and file.read_bytes() == "版本\n".encode() and file.stat().st_mode & 0o777 == 0o600
    )


def test_a_full_disk_leaves_the_old_file_and_is_not_blamed_on_the_cache(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError) as raised:
        write_whole(tmp_path / "file", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    assert explain_file_error(raised.value).startswith(f"the disk that holds {tmp_path} is full")


@pytest.mark.parametrize("failed", ["a/cache/sources/.work", "a"])
def test_a_read_only_cache_is_named_with_its_variable(tmp_path, monkeypatch, failed):
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "a/cache"))
    said = explain_file_error(OSError(errno.EROFS, "Read-only file system", str(tmp_path / failed)))
    assert f"the cache in {tmp_path}/a/cache" in said and "Set ASCEND_COMPAT_CACHE" in said


def test_a_cache_that_cannot_be_made(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "file/cache"))
    assert cli.main(["check", "--plugin", "0.14.0rc1", "--old", "0.14.1", "--new", "0.16.0"]) == 2
    assert "Set ASCEND_COMPAT_CACHE" in capsys.readouterr().err


def test_a_missing_log_names_its_flag(tmp_path, capsys):
    assert cli.main(["new", "--from-log", str(tmp_path / "absent"), "--output", str(tmp_path)]) == 2
    said = capsys.readouterr().err
    assert f"cannot read {tmp_path}/absent" in said and "--from-log" in said and "Errno" not in said


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's /dev/full")
def test_output_to_a_full_disk_is_not_blamed_on_the_cache():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "ascend_compat", "explain"]
        done = subprocess.run(command, input="all is well", stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.startswith("ascend-compat: error: cannot write the output")
