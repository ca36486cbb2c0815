"""The V1 model runner was deleted with its sampler and drafters, so the plugin runs its own V2 runner.

What extends the deleted code is left out. The plugin's V1 sampler loads, since V2 borrows from it.
"""

from ascend_compat import Lacks, Moved, Omit, Refuse, Renamed, Shim, Supply

V1 = "The V1 model runner"
CONFIG = "vllm.config.vllm:VllmConfig"
PIPELINE = "vllm_ascend.patch.platform.patch_pp_mtp"
WARM_UP = "vllm_ascend.model_executor.warmup.rejection_sampler_triton_warmup"
DRAFTERS = [
    "dflash",
    "dflash2",
    "draft",
    "dspark",
    "eagle",
    "extract_hidden_states",
    "gemma4",
    "llm_base",
    "medusa",
    "multi_kv_cache_group",
    "ngram",
    "suffix",
]
V1_ONLY = [
    "worker.model_runner_v1",
    "worker.npu_input_batch",
    "sample.penalties",
    "sample.rejection_sampler",
    "spec_decode.ngram_proposer_npu",
    "spec_decode.step3p5",
    *(f"spec_decode.{name}_proposer" for name in DRAFTERS),
    *(f"patch.worker.patch_{name}" for name in ("cudagraph", "mamba_utils", "rejection_sampler")),
]


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Lacks("vllm.v1.worker.gpu_model_runner")],
    actions=[
        Supply("vllm.envs:VLLM_USE_V2_MODEL_RUNNER", True),
        Renamed(f"{CONFIG}._validate_v2_model_runner", to="_validate_model_runner"),
        Renamed(
            f"{CONFIG}._get_v2_model_runner_unsupported_features", to="_get_model_runner_unsupported_features"
        ),
        Refuse(f"{CONFIG}._get_v1_model_runner_unsupported_features", V1),
        *(Omit(f"vllm_ascend.{module}", V1) for module in V1_ONLY),
        Omit(PIPELINE, V1),
        Supply(f"{PIPELINE}:_patch_engine_core", lambda: None),
        Omit(WARM_UP, V1),
        Supply(f"{WARM_UP}:rejection_sampler_triton_warmup", lambda worker: None),
        *(Moved(f"vllm.v1.sample.{module}", to=[]) for module in ("metadata", "sampler")),
        *(
            Refuse(f"vllm.v1.sample.{name}", V1)
            for name in (
                "metadata:SamplingMetadata",
                "sampler:Sampler",
                "ops.topk_topp_sampler:TopKTopPSampler",
            )
        ),
    ],
    broken=["hybrid", "pipeline-parallel", "xlite"],
)
