from tests.real import pair
from tests.real.harness import proves


@proves(
    "autoregressive-speculator-split",
    plugin="0.30.0rc2",
    vllm="0.32.0",
    fails_with="No module named.*autoregressive",
)
def test_the_plugins_graph_manager_lands_in_the_renamed_speculator():
    with pair.one_rank():
        from vllm.v1.worker.gpu.spec_decode.target_dependent_ar import speculator

    assert speculator.SpeculatorCudaGraphManager.__module__.startswith("vllm_ascend.")
