from tests.real.harness import proves


@proves("memory-info-from-accelerator", plugin="0.23.0", vllm="0.25.1", fails_with="DeviceAllocator")
def test_free_memory_is_the_npus():
    import torch
    import vllm_ascend.patch.platform.patch_torch_accelerator  # noqa: F401

    torch.npu.mem_get_info = lambda device: (123, 456)
    assert torch.accelerator.get_memory_info(0) == (123, 456)
