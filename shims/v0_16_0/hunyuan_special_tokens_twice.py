"""vLLM hands HunYuan-VL's processor add_special_tokens, which the processor also passes to its tokenizer.

The model's prompts carry their special tokens already, so the processor's own False is the value to keep.
"""

from ascend_compat import Adapt, Has, Shim

CALL = "vllm.transformers_utils.processors.hunyuan_vl:HunYuanVLProcessor.__call__"

SHIM = Shim(
    since="0.16.0",
    until="0.26.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32863,
    when=[Has("vllm.renderers.params:TokenizeParams"), Has(CALL, "add_special_tokens=False, **kwargs")],
    actions=[Adapt(CALL, drop={"add_special_tokens": lambda _: True})],
)
