import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("deepseek-v41-package", plugin="0.29.0rc1", vllm="0.30.0", fails_with="deepseek_v4_1")
def test_the_runner_imports_and_deepseek_v41_is_refused():
    with pair.one_rank():
        import vllm_ascend.worker.model_runner_v1  # noqa: F401
    with pytest.raises(UnsupportedError, match=r"DeepSeek V4\.1"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV41ForCausalLM"]})
