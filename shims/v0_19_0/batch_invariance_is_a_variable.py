"""vllm_is_batch_invariant() became a value in vllm.envs."""

from ascend_compat import Has, Shim, Supply


def vllm_is_batch_invariant() -> bool:
    from vllm import envs

    return bool(envs.VLLM_BATCH_INVARIANT)


SHIM = Shim(
    since="0.19.0",
    adapted_in="0.19.1rc1",
    upstream_pr=35007,
    when=[Has("vllm.envs", "VLLM_BATCH_INVARIANT: bool")],
    actions=[
        Supply("vllm.model_executor.layers.batch_invariant:vllm_is_batch_invariant", vllm_is_batch_invariant)
    ],
)
