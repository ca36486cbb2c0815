"""compile_ranges_split_points was renamed."""

from ascend_compat import Has, Renamed, Shim

CONFIG = "vllm.config.compilation:CompilationConfig"

SHIM = Shim(
    since="0.18.0",
    adapted_in="0.18.0rc1",
    upstream_pr=36027,
    when=[Has(f"{CONFIG}.compile_ranges_endpoints")],
    actions=[Renamed(f"{CONFIG}.compile_ranges_split_points", to="compile_ranges_endpoints")],
)
