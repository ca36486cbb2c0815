import importlib
import importlib.util
import sys

import pytest

from tests.real.harness import on_pair, proves
from tests.real.shims import torchair_parts


@proves("utils-split", plugin="0.11.0", vllm="0.12.0", fails_with="cannot import name .* from 'vllm.utils'")
def test_the_plugins_attention_rounds_up():
    assert torchair_parts.plugin_module("attention.attention_v1").cdiv(7, 2) == 4


@on_pair(plugin="0.11.0", vllm="0.12.0")
def test_every_old_helper_is_the_new_one():
    import vllm.utils
    from vllm.utils import cdiv

    from shims.v0_11_1.utils_split import SHIM

    assert cdiv(7, 2) == 4
    for action in SHIM.actions:
        home = importlib.import_module(action.to)
        assert getattr(vllm.utils, action.path) is getattr(home, action.path)


@proves(
    "utils-split",
    plugin="0.14.0rc1",
    vllm="0.14.1",
    fails_with="cannot import name 'cdiv'",
    caller="a library",
)
def test_a_library_written_for_an_earlier_vllm_on_a_native_pair():
    import vllm.utils

    import ascend_compat

    assert "utils-split" not in ascend_compat.status().shims
    assert type(vllm.utils) is type(sys)  # untouched so far
    from vllm.utils import cdiv

    assert cdiv(7, 2) == 4


@on_pair(plugin="0.14.0rc1", vllm="0.14.1")
def test_the_plugins_feature_tests_and_deleted_names_keep_their_answers():
    with pytest.raises(ImportError):
        exec("from vllm.utils import round_up", {"__name__": "vllm_ascend.utils"})
    with pytest.raises(ImportError):
        from vllm.utils import init_cached_hf_modules  # noqa: F401
