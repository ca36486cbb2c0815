"""Each token's experts, returned with the answer."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--enable-return-routed-experts",
    in_use=lambda config: config.model_config.enable_return_routed_experts,
    code=r"routed_experts_capture",
    beyond="no proof has been written for it",
)
