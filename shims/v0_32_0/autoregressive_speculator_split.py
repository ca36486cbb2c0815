"""The autoregressive speculator, for drafts that read the target's hidden states, was renamed to say so."""

from ascend_compat import Has, Moved, Shim

OLD = "vllm.v1.worker.gpu.spec_decode.autoregressive"
NEW = "vllm.v1.worker.gpu.spec_decode.target_dependent_ar"

SHIM = Shim(
    since="0.32.0",
    until="0.34.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{NEW}.cudagraph_utils")],
    actions=[
        Moved(OLD, to=NEW),
        Moved(
            f"{NEW}.speculator:AutoRegressiveSpeculator", to=f"{NEW}.speculator:TargetDependentARSpeculator"
        ),
    ],
)
