"""A model loader is given a prefix for the names of a draft model's layers."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.15.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=24322,
    when=[Has("vllm.model_executor.model_loader:get_model", "prefix=prefix")],
    actions=[
        Adapt(
            "vllm_ascend.model_loader.netloader.netloader:ModelNetLoaderElastic.load_model",
            drop={"prefix": ""},
            feature="Loading a draft model with netloader",
        )
    ],
)
