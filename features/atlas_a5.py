"""A Llama on an Atlas A5, where the plugin calls other operators."""

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve.chips import in_process

FEATURE = Feature(flag="an Atlas A5 card", in_use=lambda config: in_process() == "A5", chips=["A5"])
