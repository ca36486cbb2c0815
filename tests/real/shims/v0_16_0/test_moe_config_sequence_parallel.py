import functools

from tests.real.harness import proves


@proves(
    "moe-config-sequence-parallel",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with="is_sequence_parallel",
    caller="a library",
)
def test_the_moe_parallel_config_takes_its_old_fields():
    from vllm.model_executor.layers.fused_moe.config import FusedMoEParallelConfig

    build = functools.partial(FusedMoEParallelConfig, 2, 1, 1, 2, 0, 0, 0, 0, True, "naive", enable_eplb=True)
    assert (build().is_sequence_parallel, build().enable_eplb) == (False, True)
    assert build(is_sequence_parallel=True).is_sequence_parallel
