"""The plugin's MoE layers, from before vLLM had a MoE runner to after the runner took over their sums."""

import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts as parts

PLUGINS_EXPERTS = "vllm_ascend.ops.fused_moe.moe_comm_method:fused_experts"
PLUGINS_REDUCTION = "vllm_ascend.ops.register_custom_ops:_maybe_all_reduce_tensor_model_parallel_impl"


@proves("moe-runner-not-yet", plugin="0.15.0rc1", vllm="0.16.0", fails_with=r"fused_moe\.runner")
@proves("moe-runs-in-runner", plugin="0.14.0rc1", vllm="0.17.0", fails_with="^AssertionError")
@proves("shared-moe-merged", plugin="0.19.1rc1", vllm="0.20.2", fails_with="default_moe_runner")
def test_the_plugins_experts_compute_the_models_tokens():
    engine = pair.llm("moe", max_num_batched_tokens=16)
    with parts.calls() as called:
        tokens = parts.generate(engine, (3, 3))
    assert PLUGINS_EXPERTS in called
    assert tokens == parts.expected("moe", (3, 3))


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


@proves("moe-runner-decides-reduction", plugin="0.16.0rc1", vllm="0.17.0", fails_with="assert 0 == 1")
@on_pair(plugin="0.14.0rc1", vllm="0.17.0")
def test_the_plugin_decides_whether_to_reduce():
    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.layers.fused_moe import FusedMoE

        layer = FusedMoE(**parts.MOE_SHAPE, reduce_results=True, prefix="layers.0")
        assert one_of_two_ranks(config, layer).count(PLUGINS_REDUCTION) == 1


@on_pair(plugin="0.19.1rc1", vllm="0.20.2")
def test_the_merged_layer_applies_its_gate_and_reduces_once():
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.layers.fused_moe import FusedMoE
        from vllm.model_executor.layers.linear import ReplicatedLinear

        gate, gated = ReplicatedLinear(8, 4, bias=False), []
        gate.weight.data.fill_(0.1)
        gate.register_forward_hook(lambda *_: gated.append(True))
        layer = FusedMoE(**parts.MOE_SHAPE, gate=gate, prefix="layers.0")
        assert one_of_two_ranks(config, layer).count(PLUGINS_REDUCTION) == 1
        assert gated == [True]
        with parts.calls() as called:  # as the plugin's MiniMax patch does
            layer.maybe_all_reduce_tensor_model_parallel(torch.ones(1, 8))
        assert PLUGINS_REDUCTION not in called
        with pytest.raises(UnsupportedError, match="LongCat"):
            FusedMoE(**parts.MOE_SHAPE, zero_expert_type="identity", prefix="layers.1")


@proves("moe-activation-enum", plugin="0.16.0rc1", vllm="0.17.0", fails_with="assert False")
def test_gpt_oss_gets_its_own_activation():
    import torch

    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe.activation import MoEActivation
        from vllm_ascend.ops.fused_moe.moe_mlp import unquant_apply_mlp

    inputs = torch.rand(3, 8), torch.rand(1, 16, 8), torch.rand(1, 8, 8), torch.tensor([3])
    named = unquant_apply_mlp(*inputs, activation="swigluoai")
    assert not torch.allclose(named, unquant_apply_mlp(*inputs, activation="silu"))
    assert torch.equal(named, unquant_apply_mlp(*inputs, activation=MoEActivation.SWIGLUOAI))


@proves("moe-layer-list-renamed", plugin="0.15.0rc1", vllm="0.15.1", fails_with="is None")
def test_a_draft_finds_its_moe_layers_by_name():
    config = pair.engine_config()
    from vllm.forward_context import create_forward_context

    context = create_forward_context(None, config)
    context.remaining_moe_layers = None  # as the plugin does for a draft
    assert context.all_moe_layers is None
