"""Plugin 0.26.0rc1 on vLLM 0.27.1."""

from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts, small_parts

proves = partial(harness.proves, plugin="0.26.0rc1", vllm="0.27.1")


@proves("v2-capture-inputs", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@proves("fused-moe-factory-renamed", fails_with="FusedMoE")
def test_vllms_models_get_the_plugins_moe_factory():
    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe import FusedMoEFactory

    assert FusedMoEFactory.__module__ == "vllm_ascend.patch.platform.patch_fused_moe"


@proves("moe-reduction-passed-along", fails_with="positional arguments")
def test_a_moe_model_writes_what_transformers_writes():
    assert small_parts.generate(pair.llm("moe")) == small_parts.expected("moe")


@proves("groups-told-all2all", fails_with="use_all2all")
def test_the_expert_group_is_the_plugins():
    with pair.one_rank(pair.engine_config("moe")):
        from vllm.distributed import get_ep_group

        assert type(get_ep_group()).__name__ == "GroupCoordinatorPatch"


@proves("function-parameters-public", fails_with="_get_function_parameters")
def test_kimis_tool_tags_read_a_tools_schema():
    from vllm_ascend.patch.platform.kimi_k3_structural_tag import _get_function_parameters

    schema = {"type": "object"}
    assert _get_function_parameters(SimpleNamespace(parameters=schema, strict=True)) == schema


@proves("mrope-kernel-takes-style", fails_with="is_neox_style")
def test_the_mrope_kernel_pairs_the_two_halves():
    import torch
    from vllm.model_executor.layers.rotary_embedding.mrope import triton_mrope

    query = torch.arange(8.0).view(1, 8)
    quarter_turn = torch.zeros(3, 1, 4), torch.ones(3, 1, 4)
    turned, _ = triton_mrope(query.clone(), query.clone(), *quarter_turn, [2, 1, 1], 8, 8, False)
    assert turned.tolist() == [[-4, -5, -6, -7, 0, 1, 2, 3]]


@proves("input-batch-replayssm", fails_with="use_replayssm")
def test_requests_enter_the_batch_and_replayssm_is_refused():
    engine = pair.llm()
    assert small_parts.generate(engine) == small_parts.expected()
    from vllm.v1.worker.gpu_model_runner import GPUModelRunner

    config = engine.llm_engine.vllm_config
    config.cache_config.use_replayssm = True
    with pytest.raises(UnsupportedError, match="ReplaySSM"):
        GPUModelRunner(config, "cpu")


@proves("stale-output-counted", fails_with="async_tokens_to_discard")
def test_the_recompute_scheduler_takes_back_a_rejected_draft():
    scheduler = small_parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    from vllm.v1.outputs import ModelRunnerOutput

    request = small_parts.request()
    scheduler.add_request(request)
    sampled = ModelRunnerOutput(req_ids=["a"], req_id_to_index={"a": 0}, sampled_token_ids=[[66]])
    scheduler.update_from_output(scheduler.schedule(), sampled)
    request.spec_token_ids = [67]
    scheduler.update_from_output(scheduler.schedule(), sampled)
    assert request.num_computed_tokens == 11


@proves("prefix-stats-on-admission", fails_with="0 == 10")
def test_prefix_cache_queries_are_counted_once():
    scheduler = small_parts.scheduler("vllm.v1.core.sched.scheduler:Scheduler", log_stats=True)
    scheduler.add_request(small_parts.request(10))
    scheduler.schedule()
    assert scheduler.kv_cache_manager.prefix_cache_stats.queries == 10


@proves("kimi-projections-fused", fails_with="AttributeError")
def test_kimis_linear_attention_is_refused():
    with pair.one_rank() as config:
        from vllm_ascend.ops.kimi_kda import AscendKimiGatedDeltaNetAttention

        with pytest.raises(UnsupportedError, match="linear attention"):
            AscendKimiGatedDeltaNetAttention(config.model_config.hf_config, config, "layers.0")


@proves("ipc-trainer-engine", fails_with="IPCTrainerSendWeightsArgs")
def test_weight_transfer_over_ipc_is_refused():
    with pair.one_rank() as config:
        from vllm.distributed.weight_transfer.factory import WeightTransferEngineFactory

        with pytest.raises(UnsupportedError, match="over IPC"):
            WeightTransferEngineFactory.create_engine(SimpleNamespace(backend="npu_ipc"), config, "cpu", None)
