from tests.real import pair
from tests.real.harness import proves


@proves("bailing-layer-idx", plugin="0.22.1rc1", vllm="0.23.0", fails_with="no attribute 'layer_id'")
def test_the_plugins_layer_passes_on_its_index():
    with pair.one_rank():
        from vllm_ascend.ops import bailing_moe_linear_attn as module

    module.linear_attention_prefill_and_mix = dict  # the kernels' driver, which comes next
    layer = object.__new__(module.AscendBailingMoELinearAttention)
    vars(layer).update(layer_idx=5, tp_slope=None, BLOCK=256)
    assert layer._prefill_and_mix_infer(*[None] * 6)["layer_idx"] == 5
