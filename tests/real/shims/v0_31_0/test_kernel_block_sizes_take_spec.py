from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "kernel-block-sizes-take-spec",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="takes 0 positional arguments",
)
def test_a_sliding_window_gets_the_back_ends_block_size():
    with pair.one_rank():
        from vllm.model_executor.layers.attention.attention import _largest_kernel_block_within
        from vllm_ascend.attention.attention_v1 import AscendAttentionBackend

        assert (
            _largest_kernel_block_within(AscendAttentionBackend, 1, 512, 16, engine_parts.attention()) == 128
        )
