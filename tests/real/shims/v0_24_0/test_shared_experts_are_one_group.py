from tests.real import pair
from tests.real.harness import on_pair, proves


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
@proves(
    "shared-experts-are-one-group", plugin="0.23.0.post1", vllm="0.24.0", fails_with=r"got \[None, None\]"
)
def test_the_kernel_gets_one_group_unless_it_clamps():
    """The stand-in cannot show the kernel's loss of accuracy, so this looks at what the kernel is given."""
    import torch
    from torch.utils._python_dispatch import TorchDispatchMode

    worker = pair.worker("moe")
    experts = worker.get_model().model.layers[1].mlp.experts
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context
    from vllm_ascend.ops.fused_moe.fused_moe import FusedMoEEvents, QuantType

    experts.quant_type = QuantType.W8A8
    for linear in (experts._shared_experts.gate_up_proj, experts._shared_experts.down_proj):
        linear.weight = torch.nn.Parameter(torch.ones_like(linear.weight.T, dtype=torch.int8), False)
        linear.weight_scale = linear.weight_scale_fp32 = torch.ones(linear.weight.shape[1])
    groups = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            kwargs = dict(kwargs or {})
            if "npu_dequant_swiglu_quant" in operator.name():
                kwargs.pop("clamp_limit", None)  # the stand-in has no clamp
                groups.append(kwargs["group_index"].tolist() if "group_index" in kwargs else None)
            return operator(*args, **kwargs)

    with set_ascend_forward_context(None, worker.vllm_config, num_tokens=3), Watch():
        for limit in (0.0, 10.0):
            events = FusedMoEEvents(torch.npu.current_stream().record_event(), swiglu_limit=limit)
            experts._forward_shared_experts(torch.ones(3, 128, dtype=torch.bfloat16), events)
    assert groups == [[3], None], f"the kernel got {groups}"
