"""Capturing a graph is no longer checked against a global switch."""

from ascend_compat import Has, Lacks, Shim, Supply

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.config.vllm:VllmConfig._validate_model_runner"),
        Lacks("vllm.compilation.monitor", "capturing_enabled"),
    ],
    actions=[Supply("vllm.compilation.monitor:validate_cudagraph_capturing_enabled", lambda: None)],
)
