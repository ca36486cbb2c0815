"""A drafter's config is rewritten with overrides for the Transformers backend's MTP, or with None.

The plugin's own rewriter takes no such argument, so every drafter that has a config would fail to start.
"""

import sys
from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Run, Shim, Wrap

PATCH = "vllm_ascend.patch.platform.patch_speculative_config"
REWRITER = "_normalize_legacy_qwen3_dspark_config"


def unless_overridden(
    rewrite: Callable[..., Any], hf_config: Any, transformers_mtp_overrides: Any = None
) -> Any:
    if transformers_mtp_overrides is None:
        return rewrite(hf_config)
    return sys.modules[PATCH]._orig_hf_config_override(hf_config, transformers_mtp_overrides)


def install_again() -> None:
    """A config is pickled with this function by name, so vLLM's class must hold the one of that name."""
    patch = sys.modules[PATCH]
    patch.SpeculativeConfig.hf_config_override = staticmethod(getattr(patch, REWRITER))


SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.config.speculative:SpeculativeConfig.hf_config_override", "transformers_mtp_overrides"),
        Lacks(PATCH, "transformers_mtp_overrides"),
    ],
    actions=[Wrap(f"{PATCH}:{REWRITER}", around=unless_overridden), Run(PATCH, install_again)],
)
