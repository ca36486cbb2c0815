from tests.real import pair
from tests.real.harness import proves


@proves("gpu-input-batch-alias", plugin="0.29.0rc1", vllm="0.30.0", fails_with="GPUInputBatch")
def test_the_mamba_patch_finds_the_input_batch():
    with pair.one_rank():
        from vllm.v1.worker.gpu_input_batch import InputBatch
        from vllm_ascend.patch.worker.patch_mamba_utils import GPUInputBatch

    assert GPUInputBatch is InputBatch
