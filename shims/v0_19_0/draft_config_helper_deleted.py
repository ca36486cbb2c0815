"""The function that derives a draft model's config became a method of a proposer that the plugin replaces."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def _for_draft_model(target: Any) -> Any:
    from vllm.config.utils import replace

    draft = target.speculative_config
    parallel = replace(draft.draft_parallel_config, rank=target.parallel_config.rank)
    return replace(target, model_config=draft.draft_model_config, parallel_config=parallel, quant_config=None)


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    adapted_in="0.19.1rc1",
    upstream_pr=37880,
    when=[Has("vllm.v1.spec_decode.draft_model", "_create_draft_vllm_config")],
    actions=[Supply("vllm.v1.spec_decode.utils:create_vllm_config_for_draft_model", _for_draft_model)],
)
