"""The default block size must suit every attention back end of a model, where the first one used to choose.

The plugin's back ends for DeepSeek V4 each have a block size of their own, so no common size works.
"""

from ascend_compat import Adapt, Has, Shim

CHOICE = "vllm.platforms.interface:Platform._preferred_block_size_for_backends"

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(CHOICE)],
    actions=[Adapt(CHOICE, convert={"backend_classes": lambda classes: classes[:1]})],
)
