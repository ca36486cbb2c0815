import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts


@proves("moe-reduction-passed-along", plugin="0.26.0rc1", vllm="0.27.1", fails_with="positional arguments")
def test_a_moe_model_writes_what_transformers_writes():
    assert small_parts.generate(pair.llm("moe")) == small_parts.expected("moe")


@on_pair(plugin="0.24.0rc1", vllm="0.27.1")
def test_an_output_that_would_be_reduced_twice_is_refused():
    import torch

    runner = pair.worker("moe").get_model().model.layers[-1].mlp.experts
    output, reduce_early = torch.ones(1, 2), runner._maybe_reduce_routed_output_before_transform
    runner.routed_output_transform = torch.nn.Identity()
    assert reduce_early(output, False) == (output, False)
    runner.moe_config.moe_parallel_config.tp_size = 2
    with pytest.raises(UnsupportedError, match="latent MoE"):
        reduce_early(output, False)
