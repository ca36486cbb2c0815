"""rejection_sample is told whether to accept drafts at made-up rates, for benchmarks."""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.sample.rejection_sampler:rejection_sample"
OFF = {"synthetic_mode": False, "synthetic_conditional_rates": None}

SHIM = Shim(
    since="0.20.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=40662,
    when=[
        Has("vllm.v1.sample.rejection_sampler:rejection_sample", "synthetic_mode"),
        Lacks(PLUGINS, "synthetic_mode"),
    ],
    actions=[Adapt(PLUGINS, drop=OFF, feature="Synthetic acceptance")],
    covers=["vllm.v1.sample.rejection_sampler.rejection_sample"],
)
