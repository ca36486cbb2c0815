"""The default launch: the model is compiled, and its graphs are captured and replayed."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="graph mode, which --enforce-eager turns off",
    in_use=lambda config: not config.model_config.enforce_eager,
    code=r"compilation|acl_?graph",
    pack="defaults",
    evidence=[r"torch_npu\..*graphs:replay"],
)
