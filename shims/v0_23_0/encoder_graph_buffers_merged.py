"""An encoder graph's input and metadata buffers became one mapping, in capture and in replay alike."""

from ascend_compat import Has, Option, Refuse, Shim

MANAGER = "vllm_ascend.worker.encoder_acl_graph:EncoderAclGraphManager"

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.22.1rc1",
    adapted_in="0.23.0rc1",
    upstream_pr=42288,
    when=[Has("vllm.v1.worker.encoder_cudagraph:BudgetGraphMetadata.input_buffers")],
    actions=[
        Refuse(f"{MANAGER}.{method}", "Capturing the vision encoder (cudagraph_mm_encoder)")
        for method in ("_capture_budget_graph", "_run_budget_graph")
    ],
    broken=[Option("compilation_config.cudagraph_mm_encoder")],
)
