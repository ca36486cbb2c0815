"""Operators that the stand-in does not compute have their real schemas, and give seeded values."""

import pytest

from tests.real.harness import on_pair

standin = on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)


@standin
def test_the_values_follow_from_the_place_of_the_call_and_not_from_its_inputs():
    import torch
    import torch_npu
    from torch_npu import opaque

    opaque.calls.clear()
    first, second = (torch_npu.npu_fast_gelu(torch.ones(3, 8, dtype=torch.float16)) for _ in range(2))
    assert (first.shape, first.dtype) == ((3, 8), torch.float16)
    assert first.isfinite().all() and not first.equal(second)
    assert opaque.calls == {"npu_fast_gelu": 2}
    opaque.calls.clear()
    assert torch_npu.npu_fast_gelu(torch.zeros(3, 8, dtype=torch.float16)).equal(first)


@standin
def test_the_real_schema_and_limits_are_checked():
    import torch
    import torch_npu

    x = torch.ones(2, 1, 4)
    for call, message in [
        (lambda: torch_npu.npu_fast_gelu(x, invented=1), "expected at most 1 argument"),
        (lambda: torch_npu.npu_lightning_indexer(x, x), "missing value for argument 'weights'"),
        (lambda: torch_npu.npu_lightning_indexer(x, x, x, sparse_count=0), "a positive sparse_count"),
        (lambda: torch_npu.npu_dynamic_mx_quant(x, axis=7), "axis"),  # torch-npu's own check
        (lambda: torch.ops._C_ascend.npu_hc_post(x), "missing value for argument 'residual'"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            call()


@standin
def test_a_computed_operator_is_opaque_only_for_what_it_does_not_implement():
    import torch
    import torch_npu
    from torch_npu import opaque

    opaque.calls.clear()
    x = torch.tensor([[1.0, -127.0]])
    assert torch_npu.npu_dynamic_quant(x, dst_type=torch.int8)[0].tolist() == [[1, -127]]
    assert not opaque.calls
    values, scales = torch_npu.npu_dynamic_quant(x, dst_type=torch.float8_e4m3fn)
    assert (values.dtype, scales.shape) == (torch.float8_e4m3fn, (1,))
    assert values.float().isfinite().all()
    torch_npu.npu_dynamic_quant(x, smooth_scales=x[0])
    assert opaque.calls == {"npu_dynamic_quant": 2}


@standin
def test_compiled_code_makes_the_same_calls():
    import torch
    import torch_npu
    from torch_npu import opaque

    def model(x):
        return torch_npu.npu_dynamic_quant(torch_npu.npu_fast_gelu(x), dst_type=torch.float8_e4m3fn)[1] + 1

    results = []
    for function in (model, torch.compile(model, backend="aot_eager", fullgraph=True, dynamic=True)):
        opaque.calls.clear()
        results.append(function(torch.ones(3, 8)))
        assert opaque.calls == {"npu_fast_gelu": 1, "npu_dynamic_quant": 1}
    assert results[0].equal(results[1])


@standin
def test_a_scatter_skips_padding():
    import torch
    import torch_npu

    cache = torch.zeros(3, 1)
    torch_npu.npu_scatter_nd_update_(cache, torch.tensor([[1], [-1]]), torch.tensor([[5.0], [6.0]]))
    assert cache.flatten().tolist() == [0, 5, 0]


@standin
def test_an_operator_of_unknown_results_raises():
    import torch

    with pytest.raises(NotImplementedError, match="device_print"):
        torch.ops._C_ascend.device_print("text")


@standin
def test_an_indexer_chooses_only_tokens_that_each_query_can_see():
    import torch
    import torch_npu

    chosen, _ = torch_npu.npu_lightning_indexer(
        torch.ones(4, 2, 8),  # two tokens of one sequence, one of another, and padding
        torch.ones(3, 16, 1, 8),
        torch.ones(4, 2),
        actual_seq_lengths_query=torch.tensor([2, 3], dtype=torch.int32),
        actual_seq_lengths_key=torch.tensor([3, 9], dtype=torch.int32),
        block_table=torch.tensor([[1], [2]], dtype=torch.int32),
        layout_query="TND",
        layout_key="PA_BSND",
        sparse_count=4,
    )
    first, second, long, padding = (sorted(row) for row in chosen[:, 0].tolist())
    assert (first, second, padding) == ([-1, -1, 0, 1], [-1, 0, 1, 2], [-1] * 4)
    assert len(set(long)) == 4 and set(long) <= set(range(9))
