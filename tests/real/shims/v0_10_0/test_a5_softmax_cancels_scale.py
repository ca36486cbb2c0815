import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("a5-softmax-cancels-scale", plugin="0.23.0.post1", vllm="0.23.0", fails_with="wrong output")
@proves("a5-softmax-cancels-scale", plugin="0.30.0rc2", vllm="0.30.0", fails_with="wrong output")
def test_the_weights_of_a_token_add_up_to_the_scale():
    import torch

    with pair.one_rank(pair.engine_config()):
        from vllm_ascend.device.device_op import A5DeviceAdaptor

        groups = {"k_group": 1, "group_count": 1, "group_select_mode": 1}
        weights, _, _ = A5DeviceAdaptor.moe_gating_top_k(
            torch.randn(3, 8), k=2, renorm=1, norm_type=0, out_flag=False, routed_scaling_factor=2.5, **groups
        )
    assert weights.sum(-1).tolist() == pytest.approx([2.5] * 3), "wrong output: the scale is lost"
