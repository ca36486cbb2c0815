from tests.real import pair
from tests.real.harness import proves


@proves(
    "slot-kernel-blocks-not-yet",
    plugin="0.24.0rc1",
    vllm="0.25.1",
    fails_with="KV_CACHE_BLOCK_SIZE|BLOCKS_PER_KV_BLOCK",
)
def test_positions_map_to_slots():
    import torch

    with pair.one_rank():
        from vllm.v1.worker.block_table import _compute_slot_mapping_kernel as kernel
        from vllm_ascend.worker.block_table import BlockTable

        def strictly(*args, grid, warmup, run=kernel.run, **constants):
            """Triton's compiler rejects a keyword that the kernel lacks, and its interpreter does not."""
            assert not set(constants) - set(kernel.arg_names)
            return run(*args, grid=grid, warmup=warmup, **constants)

        kernel.run = strictly
        table = BlockTable(4, 1, 2, 8, pin_memory=False, device=torch.device("cpu"), kernel_sizes=[4])
        table.add_row([5, 3], 0)
        table.commit_block_table(1)
        table.compute_slot_mapping(1, torch.tensor([0, 3], dtype=torch.int32), torch.tensor([2, 3, 4]))
    assert table.slot_mapping.gpu[:3].tolist() == [22, 23, 12]
