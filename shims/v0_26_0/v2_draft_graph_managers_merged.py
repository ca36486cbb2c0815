"""The V2 drafter has one graph manager, where it had two. Every worker imports the plugin's subclasses."""

from ascend_compat import Has, Lacks, Refuse, Shim

DRAFTS = "vllm.v1.worker.gpu.spec_decode.autoregressive.cudagraph_utils"
FEATURE = "Speculative decoding on the V2 model runner"

SHIM = Shim(
    since="0.26.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    when=[
        Has("vllm.config.cache:CacheConfig.prefix_match_unit"),
        Lacks(f"{DRAFTS}:DecodeSpeculatorCudaGraphManager"),
    ],
    actions=[
        Refuse("vllm.v1.worker.gpu.cudagraph_utils:AttentionStatePair", FEATURE),
        *(Refuse(f"{DRAFTS}:{step}SpeculatorCudaGraphManager", FEATURE) for step in ("Decode", "Prefill")),
    ],
    broken=["v2-runner"],
)
