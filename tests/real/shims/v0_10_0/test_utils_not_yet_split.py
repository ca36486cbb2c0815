import pytest

from tests.real.harness import proves


@proves(
    "utils-not-yet-split",
    plugin="0.11.0",
    vllm="0.11.0",
    fails_with="named 'vllm.utils.torch_utils'",
    caller="a library",
)
def test_a_library_written_for_a_later_vllm():
    import torch
    import vllm.utils
    from vllm.utils.torch_utils import get_dtype_size

    assert get_dtype_size is vllm.utils.get_dtype_size and get_dtype_size(torch.float16) == 2
    with pytest.raises(ImportError):
        from vllm.utils.torch_utils import set_random_seed  # noqa: F401
