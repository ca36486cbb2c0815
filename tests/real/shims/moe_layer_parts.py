"""The plugin's MoE layers, from before vLLM had a MoE runner to after the runner took over their sums."""

from tests.real import pair
from tests.real.shims import small_parts as parts

PLUGINS_EXPERTS = "vllm_ascend.ops.fused_moe.moe_comm_method:fused_experts"
PLUGINS_REDUCTION = "vllm_ascend.ops.register_custom_ops:_maybe_all_reduce_tensor_model_parallel_impl"


def one_of_two_ranks(config, layer):
    """Runs a layer that believes it shares its experts, and returns what it called."""
    import torch
    from vllm_ascend.ascend_config import get_ascend_config
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context
    from vllm_ascend.utils import set_weight_prefetch_method

    set_weight_prefetch_method(get_ascend_config().weight_prefetch_config)
    for weight in layer.parameters():
        weight.data.fill_(0.1)
    layer.quant_method.process_weights_after_loading(layer)
    layer.moe_config.moe_parallel_config.tp_size = 2
    with set_ascend_forward_context(None, config, num_tokens=3), parts.calls() as called:
        layer(torch.ones(3, 8), torch.rand(3, 4))
    return called


def assert_the_plugins_experts_compute_the_models_tokens():
    engine = pair.llm("moe", max_num_batched_tokens=16)
    with parts.calls() as called:
        tokens = parts.generate(engine, (3, 3))
    assert PLUGINS_EXPERTS in called, "the plugin's experts did not run"
    assert tokens == parts.expected("moe", (3, 3))


def assert_a_draft_step_runs_the_moe_layer_that_it_calls():
    import torch

    speculation = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    config = pair.engine_config("moe", speculative_config=speculation)
    config.compilation_config.fast_moe_cold_start = True
    with pair.one_rank(config):
        from vllm.forward_context import set_forward_context
        from vllm_ascend.ops.fused_moe.fused_moe import AscendFusedMoE

        shape = {"num_experts": 4, "top_k": 2, "hidden_size": 8, "intermediate_size": 8}
        target, draft = (AscendFusedMoE(**shape, prefix=name) for name in ("target", "draft"))
        target.forward_impl = lambda states, _: states + 1
        draft.forward_impl = lambda states, _: states + 2
        with set_forward_context(None, config):
            for _ in range(3):
                assert draft(torch.zeros(1, 8), torch.zeros(1, 4))[0, 0] == 2, "wrong layer"
