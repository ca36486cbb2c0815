"""The platform is told the number of heads, to choose among GPU back ends. The plugin's choice needs none."""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.platform:NPUPlatform.get_attn_backend_cls"

SHIM = Shim(
    since="0.17.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33451,
    when=[
        Has("vllm.platforms.interface:Platform.get_attn_backend_cls", "num_heads"),
        Lacks(PLUGINS, "num_heads"),
    ],
    actions=[Adapt(PLUGINS, drop={"num_heads": lambda _: True})],
)
