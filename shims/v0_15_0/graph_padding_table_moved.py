"""The table of padded graph sizes moved to the dispatcher, but the config still reads the old one."""

from ascend_compat import Has, Lacks, Shim, Wrap

from ..shared.graph_padding import padded_size

METHOD = "vllm.config.vllm:VllmConfig.pad_for_cudagraph"

SHIM = Shim(
    since="0.15.0",
    until="0.16.0",
    adapted_in="0.15.0rc1",
    upstream_pr=30143,
    when=[Has(METHOD), Lacks("vllm.config.compilation", "bs_to_padded_graph_size")],
    actions=[Wrap(METHOD, around=lambda _, self, batch_size: padded_size(self, batch_size))],
    covers=[METHOD],
)
