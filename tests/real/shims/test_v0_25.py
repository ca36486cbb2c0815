"""Plugins 0.23.0 and 0.24.0rc1 on vLLM 0.25.1."""

from functools import partial

import pytest

from tests.real import harness, pair
from tests.real.shims import engine_parts

behind = partial(harness.proves, plugin="0.23.0", vllm="0.25.1")
ahead = partial(harness.proves, plugin="0.24.0rc1", vllm="0.25.1")  # its other branch is for a later vLLM


@behind("v2-input-batch-padding", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@behind("rejection-kernels-renamed", fails_with="_compute_block_stats_kernel")
def test_the_plugin_imports_the_renamed_kernels():
    import vllm.v1.worker.gpu.spec_decode.rejection_sampler_utils as theirs
    import vllm_ascend.ops  # noqa: F401  (the plugin's import cycle resolves only from here)
    import vllm_ascend.worker.v2.spec_decode.rejection_sampler_utils as ours

    assert ours._compute_block_stats_kernel is theirs._compute_local_logits_stats_kernel
    assert ours._compute_global_lse is theirs._compute_global_logsumexp


@behind("deepseek-v4-parser-replaced", fails_with="deepseekv4_tool_parser")
def test_deepseek_v4_gets_vllms_new_parser_unpatched():
    import vllm_ascend.patch.platform.patch_deepseek_v4_tool_call_parser  # noqa: F401
    from vllm.tool_parsers import ToolParserManager

    assert ToolParserManager.get_tool_parser("deepseek_v4").extract_tool_calls.__module__.startswith("vllm.")


@behind("graph-mode-asks-runner", fails_with=r"assert \[1, 2, 4, 8\] ==")
def test_capture_sizes_are_rounded_for_speculation():
    from vllm.config import CompilationConfig, CUDAGraphMode
    from vllm.v1.attention.backend import AttentionCGSupport

    config = CompilationConfig(
        cudagraph_mode=CUDAGraphMode.FULL_DECODE_ONLY,
        cudagraph_capture_sizes=[1, 2, 4, 8],
        max_cudagraph_capture_size=8,
    )
    config.resolve_cudagraph_mode_and_sizes(
        AttentionCGSupport.ALWAYS, "any", 4, 1, None, 2
    )  # as the plugin does
    assert config.cudagraph_capture_sizes == [4, 8]


@behind("memory-info-from-accelerator", fails_with="ccelerator|assert")
def test_free_memory_is_the_npus():
    import torch
    import vllm_ascend.patch.platform.patch_torch_accelerator  # noqa: F401

    torch.npu.mem_get_info = lambda device: (123, 456)
    assert torch.accelerator.get_memory_info(0) == (123, 456)


@behind("async-output-cuda-event", fails_with="_EventPlaceholder")
def test_events_still_wait_after_the_runner_is_built():
    import torch

    pair.engine_config()
    import vllm_ascend.ops  # noqa: F401
    from vllm_ascend.worker.model_runner_v1 import _torch_cuda_wrapper

    with _torch_cuda_wrapper():
        pass
    assert torch.cuda.Event is torch.npu.Event


@behind("runner-asks-fault-tolerance", fails_with="AssertionError")
def test_a_data_parallel_moe_runner_does_not_watch_for_faults():
    import torch

    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        config.parallel_config.data_parallel_size = 2
        assert NPUModelRunner(config, torch.device("cpu")).check_ep_fault is False


@behind("deepseek-scatters-after-attention", fails_with="reduce_results")
def test_deepseek_attention_reduces_and_flashcomm1_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.models.deepseek_v2 import DeepseekV2DecoderLayer, DeepseekV2Model

        assert DeepseekV2DecoderLayer(config, "model.layers.0").self_attn.o_proj.reduce_results
        config.additional_config.update(enable_flashcomm1=True, refresh=True)
        with pytest.raises(UnsupportedError, match="FlashComm1"):
            DeepseekV2Model(vllm_config=config)


@behind("weight-transfer-owns-update", fails_with="missing 1 required positional argument")
def test_weight_transfer_is_refused():
    from vllm.config import ParallelConfig, WeightTransferConfig
    from vllm.distributed.weight_transfer.factory import WeightTransferEngineFactory

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="Weight transfer"):
        WeightTransferEngineFactory.create_engine(WeightTransferConfig(), ParallelConfig(), None)


@ahead("in-flight-tokens-not-yet", fails_with="max_in_flight_tokens|needs_kv_cache_zeroing")
def test_a_hybrid_cache_is_built_with_the_batchs_token_budget():
    specs = (engine_parts.attention, engine_parts.mamba)
    made = engine_parts.scheduler(specs=specs, mamba_cache_mode="align", max_num_batched_tokens=256)
    assert made.kv_cache_manager.coordinator.max_num_batched_tokens == 256


@ahead("slot-kernel-blocks-not-yet", fails_with="KV_CACHE_BLOCK_SIZE|BLOCKS_PER_KV_BLOCK")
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


@ahead("qwen-attention-returns-not-yet", fails_with="was not written")
def test_qwen3_next_attention_writes_where_vllms_layer_reads():
    import torch
    from transformers import Qwen3NextConfig

    with pair.one_rank():
        from vllm.model_executor.models.qwen3_next import Qwen3NextAttention

        sizes = Qwen3NextConfig(hidden_size=16, num_attention_heads=1, num_key_value_heads=1, head_dim=128)
        layer = Qwen3NextAttention(sizes, prefix="model.layers.0.self_attn")
        for weight in layer.parameters():
            torch.nn.init.normal_(weight)
        layer.rotary_emb.forward = lambda positions, q, k: (q, k)
        layer.q_norm = layer.k_norm = torch.nn.Identity()  # the stand-in lacks their operator
        layer.attn.forward = lambda q, k, v: v  # what one token attends to, without a cache
        output = torch.full((1, 16), torch.nan)
        layer(hidden_states=torch.ones(1, 16), output=output, positions=torch.tensor([0]))
    assert layer.forward.__module__.startswith("vllm_ascend")
    assert output.isfinite().all(), "the buffer was not written"


@ahead("hunyuan-processor-not-yet", fails_with="assert False|hunyuan_vl|AutoImageProcessor")
def test_hunyuan_gets_the_plugins_processor_call():
    from vllm_ascend.patch.hunyuan_vl_processor_compat import install_hunyuan_vl_processor_compat

    install_hunyuan_vl_processor_compat()
    from vllm.model_executor.models.hunyuan_vision import HunYuanVLMultiModalProcessor

    assert HunYuanVLMultiModalProcessor._call_hf_processor.__module__.startswith("vllm_ascend")
