import pytest

from ascend_compat.resolve.digest import digest

SHIM = '''"""What changed."""

import os
import sys

from ascend_compat import Has, Shim, Wrap

from ._shared import helper


class Holder:
    size: int = 1


def before(self, *args, flag=None, **kwargs):
    """Why."""
    if flag is not None and args[1:]:
        raise ValueError(f"{flag!r:>{self.width}} is " f"on \\N{SNOWMAN}{args}" "")
    return {**kwargs, "key": lambda: helper(u"x", 1.0, b"y", ...)}


SHIM = Shim(since="0.16.0", when=[Has("vllm.a")], actions=[Wrap("vllm.a:f", before=before)])
'''


@pytest.fixture
def digest_of(tmp_path):
    def make(text, shared="def helper(): return 1"):
        (tmp_path / "_shared.py").write_text(shared)
        (tmp_path / "shim.py").write_bytes(text.encode())
        return digest(tmp_path / "shim.py")

    return make


def test_it_is_the_same_on_every_python(digest_of):
    assert digest_of(SHIM) == "1f7d1b"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("What changed.", "Reworded."),
        ('    """Why."""\n', "    # Why.\n"),
        ("\n", "\r\n"),
        ('"key"', "\n  'key'"),
        ("import os\nimport sys", "import sys, os"),
        ("flag=None, **kwargs)", "flag: bool | None = None, **kwargs) -> dict"),
        ("Has, Shim", "Has, Lacks, Shim"),
        ('Has("vllm.a")]', 'Has("vllm.b")], upstream_pr=1, covers=["x"]'),
    ],
)
def test_what_does_not_count(digest_of, old, new):
    assert old in SHIM
    assert digest_of(SHIM.replace(old, new)) == digest_of(SHIM)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("is not None", "is None"),
        ("flag=None", "flag=False"),
        ("1.0", "1"),
        ("args[1:]", "args[:1]"),
        ("vllm.a:f", "vllm.a:g"),
        ("before=before", "after=before"),
        ("import os\n", "import re as os\n"),
        ("    return {", "        return {"),
    ],
)
def test_what_counts(digest_of, old, new):
    assert digest_of(SHIM.replace(old, new)) != digest_of(SHIM)


def test_a_module_that_the_shim_imports_counts(digest_of):
    assert digest_of(SHIM, shared="def helper(): return 2") != digest_of(SHIM)
