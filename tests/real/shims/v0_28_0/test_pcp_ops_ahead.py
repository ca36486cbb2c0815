from tests.real import pair
from tests.real.harness import proves


@proves("pcp-ops-ahead", plugin="0.27.1rc1", vllm="0.28.0", fails_with="vllm.v1.attention.ops.pcp")
def test_attention_imports_the_context_parallel_helper():
    with pair.one_rank():
        from vllm_ascend.attention.attention_v1 import _gather_prefill_cache_inputs

    assert _gather_prefill_cache_inputs.__module__ == "vllm.model_executor.layers.attention.pcp"
