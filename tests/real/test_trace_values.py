"""The trace takes short cuts with large tensors and random numbers. None of them may hide a difference."""

from tests.real.harness import on_pair

standin = on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)


@standin
def test_a_value_in_another_block_of_an_empty_cache_differs():
    import torch
    from torch_npu.arguments import describe

    def cache_with(block, value, dtype):
        cache = torch.zeros(64, 128, 2, 32, dtype=dtype, device="npu")
        cache[block, 5, 1, 7] = value
        return describe(cache[:, :, 1])

    for dtype in (torch.bfloat16, torch.int8):
        assert cache_with(3, 1, dtype) == cache_with(3, 1, dtype)
        for block, value in ((4, 1), (3, 2), (3, -1), (3, 0)):
            assert cache_with(3, 1, dtype) != cache_with(block, value, dtype)


@standin
def test_a_large_tensor_is_read_again_only_after_a_triton_kernel_has_written_to_it():
    import torch
    import triton
    import triton.language as tl
    from torch_npu import memory
    from torch_npu.arguments import describe

    globals()["tl"] = tl  # the interpreter looks for the language among a kernel's globals

    @triton.jit
    def copy(source, target, ATOMIC: tl.constexpr):
        offsets = tl.arange(0, 4) - 2  # the first two are outside the tensors
        values = tl.load(source + offsets, mask=offsets >= 0)
        if ATOMIC:
            tl.atomic_add(target + offsets, values, mask=offsets >= 0)
        else:
            tl.store(target + offsets, values, mask=offsets >= 0)

    for atomic in (False, True):
        source, target = (torch.full((1 << 22,), value, device="npu") for value in (7, 1))
        before = describe(target)
        describe(source)
        copy[(1,)](source, target, atomic)
        assert describe(target) != before
        assert atomic or "summaries" in memory.marks(source)


@standin
def test_a_draw_changes_only_later_draws_of_its_own_kind():
    import torch
    from torch_npu import kernels

    def draws(with_another):
        kernels._draws.clear()
        if with_another:
            torch.empty(8, 128, device="npu").uniform_()
        return [torch.rand(4, device="npu").tolist() for _ in range(2)]

    first, second = draws(with_another=False)
    assert first != second
    assert draws(with_another=True) == [first, second]
