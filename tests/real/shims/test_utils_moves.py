import importlib.util
import sys

import pytest

from tests.real.harness import on_pair, proves


@proves("utils-split", plugin="0.11.0", vllm="0.12.0", fails_with="cannot import name 'cdiv'")
def test_every_old_helper_is_the_new_one():
    import vllm.utils
    from vllm.utils import cdiv

    from shims.v0_11_1.utils_split import SHIM

    assert cdiv(7, 2) == 4
    for action in SHIM.actions:
        home = importlib.import_module(action.to)
        assert getattr(vllm.utils, action.path) is getattr(home, action.path)


@proves("utils-hf-modules-moved", plugin="0.11.0", vllm="0.12.0", fails_with="init_cached_hf_modules")
def test_remote_code_becomes_importable():
    from transformers.utils import HF_MODULES_CACHE
    from vllm.utils import init_cached_hf_modules

    init_cached_hf_modules()
    assert HF_MODULES_CACHE in sys.path


@proves("utils-swap-values-moved", plugin="0.11.0", vllm="0.12.0", fails_with="swap_dict_values")
def test_values_are_swapped():
    from vllm.utils import swap_dict_values

    rows = {0: "a"}
    swap_dict_values(rows, 0, 1)
    assert rows == {1: "a"}


@proves("utils-logger-deleted", plugin="0.11.0", vllm="0.12.0", fails_with="cannot import name 'logger'")
def test_the_borrowed_logger_is_one_of_vllms():
    from vllm.utils import logger

    assert logger.name.startswith("vllm.") and callable(logger.warning_once)


@proves("utils-not-yet-split", plugin="0.11.0", vllm="0.11.0", fails_with="named 'vllm.utils.torch_utils'")
def test_a_library_written_for_a_later_vllm():
    import torch
    import vllm.utils
    from vllm.utils.torch_utils import get_dtype_size

    assert get_dtype_size is vllm.utils.get_dtype_size and get_dtype_size(torch.float16) == 2
    with pytest.raises(ImportError):
        from vllm.utils.torch_utils import set_random_seed  # noqa: F401


@proves("utils-split", plugin="0.14.0rc1", vllm="0.14.1", fails_with="cannot import name 'cdiv'")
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
