"""The requests of a dummy batch keep the length of a decode, and the rest of its tokens are padding.

On its own vLLM the plugin's requests share all of the batch's tokens, so they still do.
"""

from ascend_compat import Adapt, Has, Shim

_MAKE_DUMMY = "vllm.v1.worker.gpu.input_batch:InputBatch.make_dummy"

SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[Has(_MAKE_DUMMY, "uniform_token_count")],
    actions=[Adapt(_MAKE_DUMMY, convert={"uniform_token_count": lambda length: None})],
)
