"""The plugin's branch for vLLM main passes `is_prefill` to `make_dummy`, which came after 0.36."""

from ascend_compat import Adapt, Has, Lacks, Shim

MAKE_DUMMY = "vllm.v1.worker.gpu.input_batch:InputBatch.make_dummy"

SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[Has(MAKE_DUMMY, "uniform_token_count"), Lacks(MAKE_DUMMY, "is_prefill:")],
    actions=[Adapt(MAKE_DUMMY, drop={"is_prefill": False}, feature="a dummy batch of prefills")],
)
