from tests.real import pair
from tests.real.harness import feature_proves, proves

test_sliding_window = feature_proves(
    "window-mask-one-token-too-wide",
    "sliding-window",
    plugin="0.35.0rc1",
    vllm="0.35.0",
    fails_with="wrong output",
)


@proves("window-mask-one-token-too-wide", plugin="0.35.0rc1", vllm="0.35.0", fails_with="128")
def test_each_kind_of_layer_sees_127_earlier_tokens_in_a_window_of_128():
    from types import SimpleNamespace

    import torch

    with pair.one_rank():
        from vllm_ascend.attention import attention_v1
        from vllm_ascend.attention.fa_v1 import AscendFlashAttentionImpl

        def layer(kind=attention_v1.AscendAttentionBackendImpl, sinks=None):
            return kind(1, 8, 1.0, 1, None, 128, "auto", None, "decoder", None, sinks)

        for causal in (True, False):
            batch = SimpleNamespace(causal=causal, attn_mask=None)
            _, _, pre_tokens, _ = layer()._get_fia_mask_params(batch, torch.device("cpu"))
            assert pre_tokens == 127, pre_tokens
        assert layer(sinks=torch.zeros(1)).sliding_window == 127
        assert (
            layer(AscendFlashAttentionImpl, torch.zeros(1)).sliding_window == 128
        )  # it subtracts one itself
