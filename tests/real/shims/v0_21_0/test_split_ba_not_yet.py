import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("split-ba-not-yet", plugin="0.20.2rc1", vllm="0.21.0", fails_with="no attribute 'split_ba'")
def test_b_comes_before_a():
    import torch

    with pair.one_rank():
        from vllm.model_executor.layers.mamba.gdn_linear_attn import GatedDeltaNetAttention
        from vllm_ascend.ops.gdn import AscendGatedDeltaNetAttention

    def core(mixed, b, a, *rest):
        raise StopIteration((b.tolist(), a.tolist()))

    def passed_on(states):
        return states, None

    torch.ops.vllm.gdn_attention_core = core  # the kernel that comes next
    layer = object.__new__(GatedDeltaNetAttention)
    vars(layer).update(dict.fromkeys(("in_proj_qkv", "in_proj_ba", "in_proj_z"), passed_on))
    vars(layer).update(head_v_dim=2, num_v_heads=2, tp_size=1, prefix="a")
    with pytest.raises(StopIteration) as reached:
        AscendGatedDeltaNetAttention.forward(layer, torch.tensor([[1, 2, 3, 4]]), None)
    assert reached.value.value == ([[1, 2]], [[3, 4]])
