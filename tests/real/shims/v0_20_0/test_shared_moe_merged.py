import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts as parts
from tests.real.shims.moe_layer_parts import (
    PLUGINS_REDUCTION,
    assert_the_plugins_experts_compute_the_models_tokens,
    one_of_two_ranks,
)


@proves("shared-moe-merged", plugin="0.19.1rc1", vllm="0.20.2", fails_with="default_moe_runner")
def test_the_plugins_experts_compute_the_models_tokens():
    assert_the_plugins_experts_compute_the_models_tokens()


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
