from tests.real import pair
from tests.real.harness import proves


@proves(
    "compile-range-endpoints", plugin="0.17.0rc1", vllm="0.18.0", fails_with="compile_ranges_split_points"
)
def test_the_plugins_split_point_becomes_an_endpoint():
    fusing = {"ascend_compilation_config": {"fuse_allreduce_rms": True}}
    config = pair.engine_config(max_num_batched_tokens=1024, additional_config=fusing)
    from vllm_ascend.compilation.passes.allreduce_rmsnorm_fusion_pass import ALLREDUCE_NORM_FUSE_THRESHOLD

    assert config.compilation_config.compile_ranges_endpoints == [ALLREDUCE_NORM_FUSE_THRESHOLD, 1024]
