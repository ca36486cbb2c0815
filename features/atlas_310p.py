"""A Llama on an Atlas 300I, for which the plugin has a worker, a model runner and attention of its own."""

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve.chips import in_process

FEATURE = Feature(
    flag="an Atlas 310P card",
    in_use=lambda config: in_process() == "310P",
    code=r"_?310p",
    chips=["310P"],
    evidence=[r"vllm_ascend\._310p\.attention.*:forward_impl"],
    rounding="float16",
)
