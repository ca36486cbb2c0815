"""DeepSeek's layers can leave attention unreduced and keep their tokens scattered over the ranks.

The plugin's attention always reduces. The model also gathers whenever it sees fewer tokens than positions,
which is wrong under FlashComm1, where the plugin gathers.
"""

from typing import Any

from ascend_compat import Adapt, Has, Model, Refuse, Shim, Together

DEEPSEEK = "vllm.model_executor.models.deepseek_v2"


def with_flashcomm1(*args: Any, **kwargs: Any) -> bool:
    from vllm_ascend.utils import enable_sp

    return bool(enable_sp())


SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=45895,
    when=[Has(f"{DEEPSEEK}:DeepseekV2MLAAttention.__init__", "reduce_results")],
    actions=[
        Adapt(
            f"{DEEPSEEK}:DeepseekV2MLAAttention.__init__",
            drop={"reduce_results": True},
            feature="Sequence-parallel MoE in DeepSeek models",
            once_imported="vllm_ascend.patch.worker.patch_deepseek_v2",
        ),
        Refuse(
            f"{DEEPSEEK}:DeepseekV2Model.__init__", "FlashComm1 in DeepSeek models", only_if=with_flashcomm1
        ),
    ],
    broken=[Together(Model("DeepSeek", "DeepseekV[23]|GlmMoeDsa"), "sequence-parallel")],
)
