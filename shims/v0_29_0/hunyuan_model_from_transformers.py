"""HunyuanVL runs through the Transformers back end, so there is no processor loader left to patch."""

from ascend_compat import Has, Lacks, Shim, Wrap

PATCH = "vllm_ascend.patch.hunyuan_vl_processor_compat"

SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[
        Has("vllm.v1.kv_cache_interface:KVCacheTensor.layer_stride"),
        Lacks("vllm.model_executor.models.hunyuan_vision"),
    ],
    actions=[Wrap(f"{PATCH}:install_hunyuan_vl_processor_compat", around=lambda install: None)],
    covers=[PATCH],
)
