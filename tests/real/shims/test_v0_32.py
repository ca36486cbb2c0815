"""Plugin 0.30.0rc2 on vLLM 0.32.0, and on 0.34.0, where it cannot start."""

import sys
from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts, small_parts

proves = partial(harness.proves, plugin="0.30.0rc2", vllm="0.32.0")


@proves("attention-group-maps-blocks", fails_with="assert")
def test_builders_reach_their_field_and_block_tables_are_split_only_once():
    import torch

    with pair.one_rank() as config:
        from vllm_ascend.attention.attention_v1 import AscendAttentionBackend
        from vllm_ascend.worker.model_runner_v1 import AttentionGroup

        spec = engine_parts.attention().copy_with_new_block_size(256)
        group = AttentionGroup(AscendAttentionBackend, ["a"], spec, 0, ["builder"])
        assert (group.metadata_builders, group.kernel_block_size) == (["builder"], None)
        group.create_metadata_builders(config, torch.device("cpu"), kernel_block_size=128)
    assert group.get_metadata_builder().kv_cache_spec.block_size == 128
    assert group.map_to_kernel_block_table(torch.tensor([[2, 3]])).tolist() == [[2, 3]]


@proves("sequence-parallel-pass-removed", fails_with="enable_sp|update_sizes_for_sequence_parallelism")
def test_graph_sizes_are_multiples_of_the_parallel_size():
    config = pair.engine_config(tensor_parallel_size=2)
    assert config.update_sizes_for_sequence_parallelism([1, 2, 3, 4]) == [2, 4]
    graphs = config.compilation_config
    graphs.cudagraph_capture_sizes, graphs.max_cudagraph_capture_size = [1, 4, 8], 12
    graphs.adjust_cudagraph_sizes_for_spec_decode(6, 1)
    assert graphs.cudagraph_capture_sizes == [6, 12]


@proves("pool-bytes-take-config", fails_with="takes 1 positional argument")
def test_a_pool_block_holds_a_page_of_each_layer():
    config = pair.engine_config()
    from vllm.v1.core import kv_cache_utils
    from vllm.v1.kv_cache_interface import KVCacheGroupSpec, KVCacheLayout

    config.cache_config.kv_cache_layout = next(iter(KVCacheLayout)).name
    spec = engine_parts.attention()
    assert (
        kv_cache_utils._pool_bytes_per_block(config, [KVCacheGroupSpec(["a", "b"], spec)])
        == 2 * spec.page_size_bytes
    )


@proves("storage-block-size-removed", fails_with="storage_block_size")
def test_an_mla_spec_stores_blocks_at_their_own_size_and_deepseek_v41_is_refused():
    import torch

    config = pair.engine_config()
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.kv_cache_interface import get_storage_block_size

    assert get_storage_block_size(MLAAttentionSpec(128, num_kv_heads=1, head_size=8, dtype=torch.half)) == 128
    with pytest.raises(UnsupportedError, match=r"DeepSeek V4\.1"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV41ForCausalLM"]})
    assert config.model_config.architecture == "LlamaForCausalLM"


@proves("autoregressive-speculator-split", fails_with="No module named.*autoregressive")
def test_the_plugins_graph_manager_lands_in_the_renamed_speculator():
    with pair.one_rank():
        from vllm.v1.worker.gpu.spec_decode.target_dependent_ar import speculator

    assert speculator.SpeculatorCudaGraphManager.__module__.startswith("vllm_ascend.")


@proves("engram-layers-merged", fails_with="No module named.*nvidia.engram")
def test_the_plugin_imports_the_engram_shard_rank():
    with pair.one_rank():
        from vllm_ascend.models.deepseek_v41.engram.parallel import engram_head_shard_rank

    assert engram_head_shard_rank.__module__ == "vllm.models.deepseek_v41.common.engram"


@proves("update-config-left-runner", fails_with="update_config")
def test_a_load_format_can_be_overridden():
    worker = pair.worker()
    worker.update_config({"load_config": {"load_format": "dummy"}})
    assert (
        worker.model_runner.load_config.load_format == worker.vllm_config.load_config.load_format == "dummy"
    )
    with pytest.raises(ValueError, match="cache_config"):
        worker.update_config({"cache_config": {}})


@proves("layer-norm-follows-dtype", fails_with="bfloat16")
def test_the_glm5_indexer_keeps_its_norm_in_float32():
    import torch

    with pair.one_rank():
        from vllm_ascend.models.glm5next import attention

        torch.set_default_dtype(torch.bfloat16)
        assert attention.LayerNorm(8, eps=1e-6).weight.dtype == torch.float32


@proves("external-blocks-skip-zeroing", fails_with="_skip_zero_block_ids|get_zeroing_block_ids_in_range")
def test_blocks_that_a_connector_fills_are_not_zeroed():
    scheduler = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    manager, request = scheduler.kv_cache_manager, small_parts.request(300)
    _, _, third = manager.allocate_slots(request, 300, delay_cache_blocks=True).get_block_ids()[0]
    scheduler._skip_zero_block_ids.update(manager.get_zeroing_block_ids_in_range("a", 0, 200))
    assert scheduler._get_new_block_ids_to_zero() == [third]
    assert not scheduler._skip_zero_block_ids


@proves("scheduling-loop-contract", fails_with="too many values to unpack")
def test_the_plugins_loop_gets_four_values_and_can_be_paused():
    scheduler = engine_parts.scheduler()
    from vllm.v1.core.sched.interface import PauseState

    _, tokens, _, _ = scheduler._try_schedule_encoder_inputs(scheduler.requests["a"], 0, 10, 0)
    assert tokens == 10
    scheduler.skipped_waiting.add_request(scheduler.waiting.pop_request())
    scheduler.set_pause_state(PauseState.PAUSED_NEW)
    assert scheduler.get_num_unfinished_requests() == 0
    scheduler.set_pause_state(PauseState.UNPAUSED)
    assert engine_parts.finish(scheduler).new_token_ids == [66]


@proves("connectors-name-loaded-groups", fails_with="_kv_cache_config")
def test_mooncake_names_the_groups_that_it_loads():
    sys.modules["mooncake"] = sys.modules["mooncake.engine"] = SimpleNamespace(TransferEngine=None)
    with pair.one_rank() as config:
        from vllm.config import KVTransferConfig
        from vllm_ascend.distributed.kv_transfer.kv_p2p.mooncake_connector import MooncakeConnector

    config.kv_transfer_config = KVTransferConfig()
    connector = MooncakeConnector(config, None, small_parts.cache_config())  # with no role it opens no socket
    assert connector.get_loaded_kv_cache_group_ids(small_parts.request()) == (0,)


@proves("sharded-state-pattern-renamed", fails_with="DEFAULT_PATTERN")
def test_shards_are_named_as_before():
    from vllm.model_executor.model_loader.sharded_state_loader import ShardedStateLoader

    assert ShardedStateLoader.DEFAULT_PATTERN.format(rank=1, part=0) == "model-rank-1-part-0.safetensors"


@proves("encoder-width-measured", fails_with="_get_encoder_cache_hidden_dim")
def test_the_memcache_encoder_connector_is_refused():
    from vllm.distributed.ec_transfer.ec_connector.cpu.common import _get_encoder_cache_hidden_dim

    with pytest.raises(UnsupportedError, match="Memcache"):
        _get_encoder_cache_hidden_dim(None)


@harness.proves("v1-runner-deleted", plugin="0.30.0rc2", vllm="0.35.0", fails_with="DID NOT RAISE")
def test_a_launch_without_the_v1_runner_is_refused():
    with pytest.raises(UnsupportedError, match="deleted the V1 model runner"):
        import vllm  # noqa: F401


@harness.proves(
    "pixels-normalised-on-device", plugin="0.30.0rc2", vllm="0.32.0", fails_with="would get raw pixels"
)
def test_the_processor_normalises_for_the_plugins_kimi_k3_and_glm_5_next():
    with pair.one_rank():
        from vllm.model_executor.models.registry import _ModelInfo
        from vllm_ascend.models.glm5next.model import Glm5NextForConditionalGeneration
        from vllm_ascend.models.kimi_k3 import AscendKimiK3ForConditionalGeneration

        for model in (AscendKimiK3ForConditionalGeneration, Glm5NextForConditionalGeneration):
            # What ModelConfig reads to tell the processor to leave the pixels alone.
            assert not _ModelInfo.from_model_cls(model).supports_mm_device_do_normalize, (
                f"{model} would get raw pixels"
            )
