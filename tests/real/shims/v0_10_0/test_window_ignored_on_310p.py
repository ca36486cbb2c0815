import importlib
from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.refusal import unless_refused

NAME = "atlas-310p+past-the-window"
WINDOWED = {"dtype": "float16", "hf_overrides": {"sliding_window": 128}}


@proves("window-ignored-on-310p", plugin="0.35.0rc1", vllm="0.35.0", fails_with="wrong output")
@proves("window-ignored-on-310p", plugin="0.23.0", vllm="0.23.0", fails_with="wrong output")
def test_only_a_window_that_the_context_outgrows_is_refused():
    importlib.import_module("vllm_ascend._build_info").__device_type__ = "_310P"
    assert unless_refused(NAME, pair.engine_config, max_model_len=128, **WINDOWED)

    if config := unless_refused(NAME, pair.engine_config, max_model_len=256, **WINDOWED):
        share = share_of_tokens_outside_the_window(config)
        assert share == 0, f"wrong output: tokens outside the window get {share:.2f} of the attention"


def share_of_tokens_outside_the_window(config):
    """Decodes with 256 equal keys. The cache has the A2's layout, which the stand-in's operator takes."""
    import torch
    from vllm.config import set_current_vllm_config

    window = config.model_config.get_sliding_window()
    with set_current_vllm_config(config):
        import vllm_ascend.ops  # noqa: F401
        from vllm_ascend._310p.attention.attention_v1 import AscendAttentionBackend310, AscendAttentionState

        attention = AscendAttentionBackend310.get_impl_cls()(
            1, 128, 1.0, 1, None, window, "auto", None, "decoder", None
        )
    attention.key_cache, attention.value_cache = torch.zeros(2, 2, 128, 1, 128, dtype=torch.float16)
    attention.value_cache.view(256, 128)[:-window] = 1
    step = SimpleNamespace(
        attn_state=AscendAttentionState.DecodeOnly,
        block_tables=torch.tensor([[0, 1]], dtype=torch.int32),
        seq_lens=torch.tensor([256], dtype=torch.int32),
    )
    query, output = torch.zeros(2, 1, 1, 128, dtype=torch.float16)
    return attention.forward_impl(query, None, None, None, step, output).mean().item()
