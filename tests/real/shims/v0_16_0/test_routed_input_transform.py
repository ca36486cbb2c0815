import functools

import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("routed-input-transform", plugin="0.14.0rc1", vllm="0.16.0", fails_with="_routed_input_transform")
def test_shared_moe_has_no_transform_and_refuses_one():
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config("moe")):
        from vllm_ascend.ops.fused_moe.fused_moe import AscendSharedFusedMoE

        shape = {"num_experts": 4, "top_k": 2, "hidden_size": 8, "intermediate_size": 8}
        build = functools.partial(AscendSharedFusedMoE, shared_experts=torch.nn.Identity(), **shape)
        states = torch.ones(1, 8)
        assert build(prefix="a").apply_routed_input_transform(states) is states
        assert build(prefix="b", routed_input_transform=None).apply_routed_input_transform(states) is states
        with pytest.raises(UnsupportedError, match="latent MoE"):
            build(prefix="c", routed_input_transform=torch.nn.Linear(8, 4))
