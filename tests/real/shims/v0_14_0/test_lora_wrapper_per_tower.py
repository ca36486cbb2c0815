import pytest

from tests.real import pair
from tests.real.harness import proves


@proves(
    "lora-wrapper-per-tower", plugin="0.13.0", vllm="0.14.1", fails_with="takes 7 positional arguments but 8"
)
def test_lora_is_refused():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="LoRA cannot be used"):
        pair.llm(enable_lora=True)
