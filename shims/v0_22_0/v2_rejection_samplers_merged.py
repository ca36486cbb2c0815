"""The V2 runner's two rejection samplers became one, which the plugin's V2 patches do not know."""

from ascend_compat import Has, Omit, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

PATCH = "vllm_ascend.patch.worker.patch_v2.patch_triton"

SHIM = Shim(
    since="0.22.0",
    plugins_from="0.20.2rc1.dev0",
    adapted_in="0.20.2rc1",
    when=[
        Has("vllm.v1.worker.gpu.spec_decode.rejection_sampler_utils"),
        Has(PATCH, "import probabilistic_rejection_sampler_utils"),
    ],
    actions=[Omit(PATCH, "The V2 model runner"), REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
