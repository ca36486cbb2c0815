from tests.real import pair
from tests.real.harness import proves


@proves("kimi-mla-wrapper-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="kimi_k3.amd.mla")
def test_the_plugins_kimi_layer_extends_the_common_wrapper():
    with pair.one_rank():
        from vllm.model_executor.layers.mla import MultiHeadLatentAttentionWrapper
        from vllm_ascend.ops.kimi_mla import AscendKimiK3MultiHeadLatentAttention

    assert MultiHeadLatentAttentionWrapper in AscendKimiK3MultiHeadLatentAttention.__bases__
