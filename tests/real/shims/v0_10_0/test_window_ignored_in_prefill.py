from tests.real import pair
from tests.real.harness import proves


@proves("window-ignored-in-prefill", plugin="0.18.0", vllm="0.18.0", fails_with="DID NOT RAISE")
def test_only_a_window_that_the_context_outgrows_is_refused():
    import pytest
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config(max_model_len=256)):
        from vllm.model_executor.layers.attention import Attention

        Attention(1, 128, 1.0, prefix="full")
        Attention(1, 128, 1.0, per_layer_sliding_window=256, prefix="within")
        Attention(1, 128, 1.0, per_layer_sliding_window=128, prefix="sinks", sinks=torch.zeros(1))
        with pytest.raises(UnsupportedError, match="--max-model-len"):
            Attention(1, 128, 1.0, per_layer_sliding_window=255, prefix="outgrown")
