"""The V2 runner's sampling of drafts renamed arguments that the plugin's replacement kernels do not take."""

from ascend_compat import Has, Option, Refuse, Shim, Together

SHIM = Shim(
    since="0.28.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.v1.worker.gpu.sample.gumbel:gumbel_sample", "logits_cache")],
    actions=[
        Refuse(
            "vllm.config.vllm:VllmConfig._validate_v2_model_runner",
            "Speculative decoding on model runner V2",
            only_if=lambda config: config.speculative_config is not None,
            once_imported="vllm_ascend.patch.platform.patch_use_v2_model_runner",
        )
    ],
    covers=["vllm_ascend.patch.worker.patch_v2.patch_triton"],
    broken=[Together("v2-runner", Option("speculative_config"))],
)
