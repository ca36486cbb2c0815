"""The V2 sampler no longer fills the count of sampled tokens with ones. Its kernel starts from one."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    removed=[Call("vllm.v1.worker.gpu.sample.sampler:__call__", ["aten.new_ones"])],
    changed=[
        Call(
            "vllm.v1.worker.gpu.input_batch:get_num_sampled_and_rejected",
            ["triton._get_num_sampled_and_rejected_kernel"],
            arguments=["num_sampled_ptr.values", "IS_SINGLE_TOKEN", "code"],
        )
    ],
)
