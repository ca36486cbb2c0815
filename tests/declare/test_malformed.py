import re

import pytest

from ascend_compat import CompatError, ShimError
from ascend_compat.resolve.loading import load_entry
from ascend_compat.resolve.matrix import load_matrix

MOVE = "actions=[Moved('a', to='b')]"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"SHIM = Shim(since=0.16, {MOVE})", ":2: Shim.since: expected a release number in quotes"),
        (
            f"SHIM = Shim(since='0.16.0', until='0.15.0', {MOVE})",
            "Shim.until: expected a release after 0.16.0",
        ),
        (f"SHIM = Shim(sinse='0.16.0', {MOVE})", "unexpected keyword argument 'sinse'"),
        ("SHIM = Shim(since='0.16.0')", "Shim.actions: expected actions, `broken` or `unsupported`"),
        ("SHIM = Shim(since='0.16.0', actions=Moved('a', to='b'))", "Shim.actions: expected a list"),
        ("Moved('a b', to='c')", "Moved.target"),
        ("Moved('a', to=None)", "Moved.to"),
        ("Adapt('a.f', drop={'x': 0})", 'Adapt.target: expected "module:name"'),
        ("Adapt('a:f', drop=['x'])", "Adapt.drop: expected a dict"),
        ("Wrap('a:f', preserving='config.x')", "Wrap.preserving: expected a list"),
        ("Supply('a:f')", "Supply.build"),
        ("Has('torch.nn')", "Has.target: expected a place in vllm"),
        ("shim = None", "SHIM: expected a Shim"),
        ("SHIM = (", "SyntaxError"),
    ],
)
def test_a_malformed_shim_is_refused_with_its_file_field_and_cause(tmp_path, line, cause):
    file = tmp_path / "bad.py"
    file.write_text(f"from ascend_compat import Adapt, Has, Moved, Shim, Supply, Wrap\n{line}")
    with pytest.raises(ShimError, match=f"{re.escape(str(file))}.*{re.escape(cause)}"):
        load_entry("bad", tmp_path.name, file)


GOOD = """schema: 1
vllm: {0.16.0: {commits: [abc]}}
plugins: {0.16.0rc1: {vllm: 0.16.0}}
pairs: [{plugin: 0.16.0rc1, vllm: 0.16.0, status: native}]
"""


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("schema: 1", "schema: 3", "schema: this ascend-compat reads schemas 1 and 2"),
        ("[abc]", "abc", "vllm.0.16.0: Expected `array | null`, got `str` - at `$.commits`"),
        ("{vllm: 0.16.0}", "{vllm: 0.17.0}", "plugins.0.16.0rc1.vllm: '0.17.0' is not one of"),
        ("native", "fine", "pairs[0]: Invalid enum value 'fine' - at `$.status`"),
        ("native", "unsupported", "pairs[0].reason"),
        ("pairs: [", "pairs: [[", "line"),
        ("pairs: [", "pairs: [{plugin: 0.16.0rc1, vllm: 0.16.0}, ", "0.16.0rc1 on 0.16.0 is listed twice"),
        ("commits", "comits", "vllm.0.16.0: Object contains unknown field `comits`"),
        ("status", "staus", "pairs[0]: Object contains unknown field `staus`"),
        ("pairs:", "pin: {}\npairs:", "unknown field `pin`"),
        ("pairs:", "pairs: []\npairs:", "line 5: the key pairs is repeated"),
        ("{0.16.0: {", "{0.16.0: {}, 0.16.0: {", "the key 0.16.0 is repeated"),
        (GOOD, "", "top level: Expected `object`"),
        pytest.param(GOOD, "[" * 500 + "]" * 500, "nested more than", id="deep"),
        ("[abc]", "[2026-13-01]", "month"),
    ],
)
def test_a_malformed_matrix_is_refused_with_its_file_field_and_cause(tmp_path, good, bad, cause):
    file = tmp_path / "matrix.yaml"
    file.write_text(GOOD.replace(good, bad))
    with pytest.raises(CompatError, match=f"(?s){re.escape(str(file))}.*{re.escape(cause)}"):
        load_matrix(file)
