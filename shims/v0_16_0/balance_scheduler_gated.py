"""The plugin loads its balance scheduler only on its own vLLM. On any other, the variable does nothing."""

import importlib

from ascend_compat import Has, Run, Shim


def load_if_asked() -> None:
    from vllm_ascend import envs

    if envs.VLLM_ASCEND_BALANCE_SCHEDULING:
        importlib.import_module("vllm_ascend.patch.platform.patch_balance_schedule")


SHIM = Shim(
    since="0.16.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.16.0rc1",
    when=[
        Has("vllm.compilation.passes"),
        Has("vllm_ascend.patch.platform", "VLLM_ASCEND_BALANCE_SCHEDULING and vllm_version_is("),
    ],
    actions=[Run("vllm_ascend.patch.platform", load_if_asked)],
)
