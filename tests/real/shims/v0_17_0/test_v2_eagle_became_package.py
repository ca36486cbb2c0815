from tests.real import pair
from tests.real.harness import proves


@proves("v2-eagle-became-package", plugin="0.15.0rc1", vllm="0.17.0", fails_with="prepare_eagle_decode")
def test_the_plugins_patch_lands_on_the_moved_speculator():
    with pair.one_rank():
        from vllm.v1.worker.gpu.spec_decode.eagle.speculator import EagleSpeculator

    assert EagleSpeculator.propose.__module__.startswith("vllm_ascend.")
