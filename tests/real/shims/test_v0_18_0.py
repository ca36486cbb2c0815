import functools

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts

on_0_18 = functools.partial(proves, plugin="0.17.0rc1", vllm="0.18.0")


@on_0_18("drafter-branches-for-0-17", fails_with="attn_metadata_builder")
def test_eagle_drafts_two_tokens_and_changes_no_output(tmp_path):
    assert parts.generate(pair.llm(speculative_config=parts.eagle(tmp_path))) == parts.expected()


@on_0_18("backend-choice-lost-block-size", fails_with="use_mla")
def test_the_block_size_is_not_taken_for_use_mla():
    import torch

    with pair.one_rank():
        from vllm_ascend.worker.model_runner_v1 import get_attn_backend

        backend = get_attn_backend(0, torch.float32, None, 128, use_mla=False)
    assert backend.__name__ == "AscendAttentionBackend"


@on_0_18("block-size-chosen-late", fails_with="16 == 128")
def test_the_plugins_default_block_size_holds():
    config = pair.engine_config(
        block_size=None, enable_prefix_caching=False, enable_chunked_prefill=False, max_num_batched_tokens=512
    )
    from vllm.platforms import current_platform

    assert config.cache_config.block_size == 128
    current_platform.update_block_size_for_backend(config)
    assert config.cache_config.block_size == 128


@on_0_18("cpu-offload-left-cache-config", fails_with="cpu_offload_gb")
def test_the_input_batch_is_rebuilt_unless_weights_are_offloaded():
    runner = pair.worker().model_runner
    runner.cache_config.block_size = 64
    first = runner.input_batch
    runner.may_reinitialize_input_batch(runner.kv_cache_config)
    assert runner.input_batch is not first
    runner.offload_config.uva.cpu_offload_gb = 1
    with pytest.raises(AssertionError, match="CPU weight offloading"):
        runner.may_reinitialize_input_batch(runner.kv_cache_config)


@on_0_18("compile-range-endpoints", fails_with="compile_ranges_split_points")
def test_the_plugins_split_point_becomes_an_endpoint():
    fusing = {"ascend_compilation_config": {"fuse_allreduce_rms": True}}
    config = pair.engine_config(max_num_batched_tokens=1024, additional_config=fusing)
    from vllm_ascend.compilation.passes.allreduce_rmsnorm_fusion_pass import ALLREDUCE_NORM_FUSE_THRESHOLD

    assert config.compilation_config.compile_ranges_endpoints == [ALLREDUCE_NORM_FUSE_THRESHOLD, 1024]


@on_0_18("kv-connector-defers-finalize", fails_with="clear_metadata")
def test_saves_are_awaited_and_metadata_is_kept_only_when_asked(tmp_path):
    from vllm.config import KVTransferConfig

    transfer = KVTransferConfig(
        kv_connector="ExampleConnector",
        kv_role="kv_both",
        kv_connector_extra_config={"shared_storage_path": str(tmp_path)},
    )
    with pair.one_rank(pair.engine_config(kv_transfer_config=transfer)) as config:
        from vllm.distributed.kv_transfer import ensure_kv_transfer_initialized, get_kv_transfer_group
        from vllm.forward_context import set_forward_context
        from vllm.v1.core.sched.output import SchedulerOutput
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        ensure_kv_transfer_initialized(config, parts.cache_config())
        connector, step = get_kv_transfer_group(), SchedulerOutput.make_empty()
        step.kv_connector_metadata = connector.build_connector_meta(step)
        for clear in (True, False):
            connected = NPUModelRunner.maybe_get_kv_connector_output(step, clear_metadata=clear)
            with set_forward_context(None, config), parts.calls() as called, connected:
                assert connector.has_connector_metadata()
            assert connector.has_connector_metadata() is not clear
            assert sum(name.endswith(":wait_for_save") for name in called) == 1


@on_0_18("dummy-run-profiles-lengths", fails_with="profile_seq_lens")
def test_graph_capture_can_call_the_dummy_run():
    runner = pair.worker().model_runner
    from vllm.config import CUDAGraphMode
    from vllm.forward_context import BatchDescriptor

    with parts.calls() as called:
        runner._warmup_and_capture(BatchDescriptor(2), CUDAGraphMode.NONE, num_warmups=0)
    assert "vllm.model_executor.models.llama:forward" in called


@on_0_18("eagle3-default-layers", fails_with="get_eagle3_aux_hidden_state_layers")
def test_llama_names_its_eagle3_layers_the_old_way():
    with pair.one_rank() as config:
        from vllm.model_executor.models.llama import LlamaForCausalLM

        model = LlamaForCausalLM(vllm_config=config)
    assert model.get_eagle3_aux_hidden_state_layers() == model.get_eagle3_default_aux_hidden_state_layers()


@on_0_18("memory-through-accelerator", fails_with="12345")
def test_a_memory_snapshot_asks_torch_npu():
    import torch

    pair.engine_config()
    from vllm.utils.mem_utils import MemorySnapshot

    torch.npu.memory_reserved = lambda device=None: 12345  # the stand-in's is always 0
    assert MemorySnapshot(device="npu:0").torch_memory == 12345


@on_0_18("pieces-compiled-up-front", fails_with=r"\[False\]")
def test_a_piece_is_compiled_from_inputs_of_the_tracing_mode():
    import torch
    from torch._guards import TracingContext, tracing
    from torch._subclasses import FakeTensorMode
    from torch.fx.experimental.symbolic_shapes import ShapeEnv

    pair.engine_config(additional_config={"ascend_compilation_config": {"enable_npugraph_ex": False}})
    from vllm_ascend.compilation import compiler_interface as plugins

    # The plugin's torch 2.9 rejects mixed modes. The stand-in's newer torch does not, so look at the inputs.
    mode, in_mode, compile_fx = FakeTensorMode(shape_env=ShapeEnv()), [], plugins.compile_fx

    def noting(graph, example_inputs, **options):
        in_mode.extend(each.fake_mode is mode for each in example_inputs)
        return compile_fx(graph, example_inputs, **options)

    plugins.compile_fx = noting
    graph = torch.fx.symbolic_trace(lambda x: (x + 1,))
    example, passes = (
        FakeTensorMode().from_tensor(torch.zeros(2)),
        {plugins.COMPILATION_PASS_KEY: lambda g: g},
    )
    with tracing(TracingContext(mode)):
        compiled, _ = plugins.AscendCompiler().compile(graph, [example], passes, None)
    assert in_mode == [True]
    assert compiled(torch.ones(2))[0].tolist() == [2, 2]


@on_0_18("offload-block-size-per-group", fails_with="offloaded_block_size")
def test_offloaded_blocks_have_the_size_asked_for():
    import torch
    from vllm.config import KVTransferConfig

    config = pair.engine_config()
    extra = {"num_cpu_blocks": 2, "block_size": 2 * parts.BLOCK}
    config.kv_transfer_config = KVTransferConfig(kv_connector_extra_config=extra)
    from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

    spec = NPUOffloadingSpec(config, parts.cache_config())
    assert spec.get_manager().backend.block_size == 2 * parts.BLOCK
    cache = torch.zeros(4, parts.BLOCK, 1, 8)
    *_, handler = next(spec.get_handlers({"a": (cache, cache)}, {}))
    assert handler.block_size_factor == 2


@on_0_18("blocked-requests-queue", fails_with="DID NOT RAISE")
def test_the_copied_schedulers_are_refused():
    from ascend_compat import UnsupportedError

    for name in ("recompute_scheduler:RecomputeScheduler", "scheduler_dynamic_batch:SchedulerDynamicBatch"):
        with pytest.raises(UnsupportedError, match="blocked-requests-queue"):
            parts.scheduler(f"vllm_ascend.core.{name}")


@on_0_18("worker-gets-one-pipe-end", fails_with="WorkerProc initialization failed")
def test_the_eplb_executor_starts_its_worker():
    import os

    os.environ.update(EXPERT_MAP_RECORD="true", VLLM_WORKER_MULTIPROC_METHOD="fork")
    config = pair.engine_config(distributed_executor_backend="mp")
    from vllm_ascend.patch.platform.patch_multiproc_executor import AscendMultiprocExecutor

    executor = AscendMultiprocExecutor(config)
    assert "generate" in executor.supported_tasks
    executor.shutdown()
