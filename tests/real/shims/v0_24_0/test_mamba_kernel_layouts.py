from tests.real import pair
from tests.real.harness import proves


@proves(
    "mamba-kernel-layouts",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="CONV_STATE_DIM_FIRST|positional argument|multiple values",
)
@proves(
    "mamba-kernel-layouts",
    plugin="0.25.1rc1",
    vllm="0.26.0",
    fails_with="CONV_STATE_DIM_FIRST|positional argument|multiple values",
)
def test_an_accepted_mamba_state_is_copied_to_the_block_it_completes():
    import torch

    pair.engine_config()
    import vllm_ascend.patch.worker.patch_mamba_utils  # noqa: F401
    from vllm.v1.worker.mamba_utils import MambaSpecDecodeGPUContext

    def one(value, dtype=torch.int32):
        return torch.tensor([value], dtype=dtype)

    states, table = torch.arange(6.0).view(3, 2), torch.tensor([[2, 1, 0]], dtype=torch.int32)
    context = object.__new__(MambaSpecDecodeGPUContext)
    vars(context).update(
        is_initialized=True,
        num_layers=1,
        num_state_types=1,
        block_size=4,
        block_table_ptrs=one(table.data_ptr(), torch.int64),
        block_table_stride_req=3,
        state_base_addrs=one(states.data_ptr(), torch.int64),
        state_block_strides=one(8, torch.int64),
        state_elem_sizes=one(4),
        state_inner_sizes=one(2, torch.int64),
        state_conv_widths=one(0),
        state_group_indices=one(0),
        state_dim_row_count=one(0),
        state_dim_row_stride=one(0, torch.int64),
        num_accepted_tokens_out=one(2),
    )
    # Two tokens were computed, then one more and an accepted draft: the second state fills the first block.
    context.run_fused_postprocess(1, one(2), one(0), one(2), one(2), one(1))
    assert states.tolist() == [[0, 1], [2, 3], [2, 3]]
    assert context.num_accepted_tokens_out.item() == 1
