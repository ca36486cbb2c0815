import ast
from pathlib import Path

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.xlite_parts import SIZES, TWO_RANKS, xlite_options


@pytest.fixture
def minimax_patch():
    """The source of the last released MiniMax patch that reduces. Its release cannot start on this vLLM."""
    from ascend_compat.sources import obtain

    file = obtain("0.22.1rc1", "vllm_ascend").package_dir / "patch" / "worker" / "patch_minimax_m2.py"
    (found,) = (
        n for n in ast.parse(file.read_bytes()).body if getattr(n, "name", "") == "_patched_moe_forward"
    )
    return ast.unparse(found)


def through_minimax_block(worker, patch, hidden):
    import torch
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context

    names = {"torch": torch}
    exec(patch, names)
    block = worker.get_model().model.layers[0].block_sparse_moe
    with torch.inference_mode(), set_ascend_forward_context(None, worker.vllm_config, num_tokens=len(hidden)):
        return names["_patched_moe_forward"](block, torch.tensor(hidden)).tolist()


@proves(
    "moe-runner-reduces", plugin="0.23.0", vllm="0.24.0", fails_with="no attribute 'maybe_all_reduce_tensor"
)
def test_the_minimax_patch_reduces_once_on_two_ranks(tmp_path, minimax_patch):
    import torch
    from transformers import AutoModelForCausalLM

    options = xlite_options(tmp_path, "minimax_m2")
    hidden = torch.randn(1, 6, SIZES["hidden_size"])
    expected = AutoModelForCausalLM.from_pretrained(Path(options["model"])).model.layers[0].mlp(hidden)[0]
    engine = pair.llm(**options, **TWO_RANKS)
    outputs = engine.collective_rpc(through_minimax_block, args=(minimax_patch, hidden[0].tolist()))
    assert len(outputs) == 2
    for output in outputs:
        torch.testing.assert_close(torch.tensor(output), expected.detach(), rtol=1e-3, atol=1e-6)
