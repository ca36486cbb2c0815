"""Plugin 0.23.0 on vLLM 0.24.0. Its MoE runner and xlite are in test_xlite.py."""

import os
import subprocess
import sys
from functools import partial

import pytest

from tests.real import harness, pair
from tests.real.shims import engine_parts

proves = partial(harness.proves, plugin="0.23.0", vllm="0.24.0")


@pytest.mark.proves("fused-moe-became-factory")
@harness.on_pair(plugin="0.22.1rc1", vllm="0.24.0", shims=False)
def test_a_plugin_that_subclasses_fused_moe_is_refused_with_the_reason():
    from vllm.model_executor.layers.fused_moe.layer import FusedMoE

    assert not isinstance(FusedMoE, type)
    with pytest.raises(ImportError, match=r"fused_moe\.layer"):  # all that the user would be told
        import vllm_ascend.ops.fused_moe.fused_moe  # noqa: F401
    launch = subprocess.run(
        [sys.executable, "-c", "import ascend_compat, vllm"],
        env=os.environ | {"ASCEND_COMPAT": "1"},
        capture_output=True,
        text=True,
    )
    assert launch.returncode != 0
    assert "turned the class FusedMoE into a function" in launch.stderr


@proves("free-blocks-lost-prepend", fails_with="takes 2 positional arguments but 3")
def test_freed_blocks_return_to_the_pool():
    import vllm_ascend.patch.platform.patch_kv_cache_utils  # noqa: F401
    from vllm.v1.core.block_pool import BlockPool

    pool = BlockPool(num_gpu_blocks=8, enable_caching=True, hash_block_size=16)
    blocks = pool.get_new_blocks(2)
    pool.free_blocks(blocks)
    assert pool.get_num_free_blocks() == 7
    assert pool.get_new_blocks(2) == blocks  # they hold no prefix, so they are the first to be used again


@proves("schedule-throttles-prefills", fails_with="takes 1 positional argument but 2")
def test_the_recompute_scheduler_schedules_unless_told_to_throttle():
    from ascend_compat import UnsupportedError

    made = engine_parts.scheduler()
    assert made.schedule(False).num_scheduled_tokens == {"a": 10}
    with pytest.raises(UnsupportedError, match="--prefill-schedule-interval"):
        made.schedule(True)


@proves("scheduler-sets-draft-count", fails_with="assert 0 == 3")
def test_the_recompute_scheduler_asks_for_drafts():
    ngram = {"method": "ngram", "num_speculative_tokens": 3, "prompt_lookup_max": 3}
    assert engine_parts.scheduler(speculative_config=ngram).schedule().num_spec_tokens_to_schedule == 3


@proves("computed-blocks-in-two-steps", fails_with="assert 8 == 2")
def test_tokens_from_a_connector_get_blocks_by_their_compressed_count():
    import torch
    from vllm.v1.core.block_pool import BlockPool
    from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.single_type_kv_cache_manager import CompressAttentionManager

    spec = MLAAttentionSpec(block_size=16, num_kv_heads=1, head_size=8, dtype=torch.float32, compress_ratio=4)
    pool = BlockPool(num_gpu_blocks=32, enable_caching=True, hash_block_size=16)
    shared = {"block_pool": pool, "enable_caching": True, "kv_cache_group_id": 0, "scheduler_block_size": 16}
    compressed, plain = CompressAttentionManager(spec, **shared), FullAttentionManager(spec, **shared)
    compressed.add_local_computed_blocks("a", [], 0, 128)
    compressed.allocate_external_computed_blocks("a", 0, 128)
    assert len(compressed.req_to_blocks["a"]) == 2

    hit = pool.get_new_blocks(1)
    for _ in range(2):  # the plugin's CPU offloading calls it in every step
        plain.allocate_new_computed_blocks("b", hit, 16, 32)
    assert (len(plain.req_to_blocks["b"]), hit[0].ref_cnt) == (3, 2)


@proves("medusa-told-draft-count", fails_with="num_speculative_tokens")
def test_medusa_drafts_one_token_for_each_head():
    from types import SimpleNamespace

    import torch
    import vllm_ascend.ops  # noqa: F401  (the plugin's import cycle resolves only from here)
    from vllm_ascend.spec_decode.medusa_proposer import AscendMedusaProposer

    class Heads:
        __call__ = staticmethod(lambda hidden: [hidden, -hidden])
        compute_logits = staticmethod(list)

    proposer = object.__new__(AscendMedusaProposer)
    vars(proposer).update(num_speculative_tokens=2, model=Heads())
    assert proposer.propose([[5]], SimpleNamespace(), None, torch.tensor([[0.0, 2, -1]])).tolist() == [[1, 2]]


@proves("mamba-kernel-layouts", fails_with="CONV_STATE_DIM_FIRST|positional argument|multiple values")
@harness.proves(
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


@proves("v2-logprobs-of-chosen-tokens", fails_with="unexpected keyword argument 'logprob_token_ids_state'")
def test_the_v2_sampler_gets_top_logprobs_and_is_refused_chosen_ones():
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm.v1.worker.gpu.sample import sampler
        from vllm_ascend.ops.triton.triton_utils import init_device_properties_triton

        init_device_properties_triton()
    logits = torch.tensor([[0.0, 3.0, 1.0, 2.0]])
    unread = {"logprob_token_ids_state": object(), "expanded_idx_mapping": torch.tensor([0])}
    compute = partial(sampler.compute_topk_logprobs, logits, 2, torch.tensor([2]), None, **unread)
    found = compute(max_per_req_token_ids=0)
    assert found.logprob_token_ids.tolist() == [[2, 1, 3]]
    assert torch.allclose(found.logprobs, logits.log_softmax(-1)[:, [2, 1, 3]])
    with pytest.raises(UnsupportedError, match="logprob_token_ids"):
        compute(max_per_req_token_ids=1)
