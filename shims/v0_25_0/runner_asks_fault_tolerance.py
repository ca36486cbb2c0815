"""With data parallelism, a MoE model's runner asks the all-to-all manager whether it detects faults.

The plugin exchanges tokens by itself and has no such manager, so the answer is no.
"""

from types import SimpleNamespace

from ascend_compat import Has, Shim, Wrap

RUNNER = "vllm.v1.worker.gpu_model_runner"

SHIM = Shim(
    since="0.25.0",
    until="0.34.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=46892,
    when=[Has(RUNNER, "get_ep_all2all_manager().support_fault_tolerance")],
    actions=[
        Wrap(
            f"{RUNNER}:get_ep_all2all_manager",
            around=lambda _: SimpleNamespace(support_fault_tolerance=False),
        )
    ],
)
