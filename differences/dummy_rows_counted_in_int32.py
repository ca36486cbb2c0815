"""The V2 runner numbers the rows of a dummy batch in int32, where it used int64. The numbers are the same."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.31.0",
    changed=[
        Call("vllm.v1.worker.gpu.input_batch:make_dummy", ["aten.arange"], arguments=["dtype"]),
        Call(
            "vllm.v1.worker.gpu.model_runner:_dummy_sampler_run",
            [
                "triton._categorical_prepare_mass_kernel",
                "triton._categorical_sample_kernel",
                "triton._get_num_sampled_and_rejected_kernel",
            ],
            arguments=["idx_mapping_ptr", "expanded_idx_mapping_ptr"],
        ),
    ],
)
