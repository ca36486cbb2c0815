import tarfile
import zipfile

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.sources import obtain


def kept(cache):
    return [path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"]


@pytest.mark.parametrize("keep", [0, 0.1, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("kind", ["sdist", "wheel"])
def test_a_truncated_archive_is_refused(request, kind, keep, cache):
    archive = request.getfixturevalue(kind)()
    whole = archive.read_bytes()
    archive.write_bytes(whole[: int(len(whole) * keep)])
    with pytest.raises(CompatError, match="truncated or damaged"):
        obtain(str(archive), "vllm")
    assert kept(cache) == []
    archive.write_bytes(whole)
    assert (obtain(str(archive), "vllm").package_dir / "__init__.py").is_file()


@pytest.mark.parametrize(
    "member",
    [
        ("vllm-0.16.0/../../escaped", tarfile.REGTYPE, ""),
        ("{tmp}/escaped", tarfile.REGTYPE, ""),
        ("vllm-0.16.0/vllm/link", tarfile.SYMTYPE, "../../escaped"),
        ("vllm-0.16.0/docs/link", tarfile.SYMTYPE, "{tmp}/escaped"),
        ("vllm-0.16.0/vllm/link", tarfile.LNKTYPE, "../escaped"),
    ],
)
def test_a_member_outside_its_folder_is_refused(sdist, member, cache, tmp_path):
    name, kind, target = member
    archive = sdist(members=[(name.format(tmp=tmp_path), kind, target.format(tmp=tmp_path))])
    with pytest.raises(CompatError, match="points outside its folder"):
        obtain(str(archive), "vllm")
    assert kept(cache) == []
    assert not list(tmp_path.rglob("escaped"))


def test_a_wheel_member_outside_its_folder_is_refused(wheel):
    link = zipfile.ZipInfo("vllm/link")
    link.external_attr = 0o120777 << 16
    for files in ({"../escaped": ""}, {link: "../../escaped"}):
        with pytest.raises(CompatError, match="points outside its folder"):
            obtain(str(wheel(files=files)), "vllm")


def test_a_link_inside_becomes_a_copy(sdist):
    links = {"second.py": "first.py", "first.py": "real.py", "loop": ".", "dangling": "nothing"}
    members = [(f"vllm-0.16.0/vllm/{name}", tarfile.SYMTYPE, target) for name, target in links.items()]
    folder = obtain(str(sdist(files={"vllm/real.py": "x = 1"}, members=members)), "vllm").package_dir
    assert (folder / "second.py").read_text() == "x = 1"
    assert not any(path.is_symlink() for path in folder.iterdir())


def test_a_rebuilt_archive_is_read_again(sdist):
    obtain(str(sdist()), "vllm")
    assert (obtain(str(sdist(files={"vllm/added.py": ""})), "vllm").package_dir / "added.py").exists()


def test_an_sdist_without_requires_dist_uses_its_requirements(sdist):
    files = {"PKG-INFO": "Name: vllm_ascend\nVersion: 1.0\n", "requirements.txt": "--pre\ntorch-npu==2.7.1\n"}
    assert obtain(str(sdist("vllm_ascend", "1.0", files)), "vllm_ascend").requires == ("torch-npu==2.7.1",)
