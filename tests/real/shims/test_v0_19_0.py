import functools

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts

on_0_19 = functools.partial(proves, plugin="0.18.0", vllm="0.19.1")


@on_0_19("batch-invariance-is-a-variable", fails_with="vllm_is_batch_invariant")
def test_batch_invariance_follows_the_variable():
    import os

    from vllm.model_executor.layers.batch_invariant import vllm_is_batch_invariant

    assert vllm_is_batch_invariant() is False
    os.environ["VLLM_BATCH_INVARIANT"] = "1"
    assert vllm_is_batch_invariant() is True


@on_0_19("inputs-prepared-on-device", fails_with="'Tensor' object has no attribute")
@on_0_19("block-table-clears-rows", fails_with="clear_row")
@on_0_19("kv-cache-left-its-list", fails_with="Error")
def test_a_request_outlives_the_one_before_it_under_async_scheduling():
    lengths = (2, 6)
    assert parts.generate(pair.llm(async_scheduling=True), lengths) == parts.expected(lengths=lengths)


@on_0_19("rejected-drafts-corrected-later", fails_with=r"assert \[\[")
@on_0_19("proposer-forgets-runner", fails_with="runner")
def test_rejected_eagle_drafts_change_no_output_under_async_scheduling(tmp_path):
    engine = pair.llm(speculative_config=parts.eagle(tmp_path), async_scheduling=True)
    assert parts.generate(engine, (20, 20)) == parts.expected(lengths=(20, 20))


@on_0_19("gated-delta-nets-merged", fails_with="GatedDeltaNet")
def test_the_plugin_starts_and_linear_attention_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank() as config:
        from vllm.model_executor.layers.mamba.gdn_linear_attn import GatedDeltaNetAttention

        with pytest.raises(UnsupportedError, match="Qwen3-Next"):
            GatedDeltaNetAttention(config.model_config.hf_config, config)


@on_0_19("draft-config-helper-deleted", fails_with="create_vllm_config_for_draft_model")
def test_a_draft_model_gets_a_config_of_its_own():
    drafting = {"method": "draft_model", "model": pair.tiny_model(), "num_speculative_tokens": 1}
    config = pair.engine_config(speculative_config=drafting)
    from vllm.v1.spec_decode.utils import create_vllm_config_for_draft_model

    draft = create_vllm_config_for_draft_model(config)
    assert draft.model_config is config.speculative_config.draft_model_config
    assert draft.model_config is not config.model_config


@on_0_19("prompt-lengths-tensor", fails_with="num_prompt_tokens_cpu_tensor")
def test_a_pooler_is_told_the_prompts_length():
    engine = pair.llm(runner="pooling", convert="embed")
    (output,) = engine.embed([{"prompt_token_ids": [65, 66, 67]}], use_tqdm=False)
    assert sum(value**2 for value in output.outputs.embedding) == pytest.approx(1, abs=1e-4)


@on_0_19("grammar-status-renamed", fails_with="WAITING_FOR_FSM")
def test_the_dynamic_batch_scheduler_admits_a_request():
    config = pair.engine_config(async_scheduling=False)
    config.scheduler_config.SLO_limits_for_dynamic_batch = -1
    scheduler = parts.scheduler("vllm_ascend.core.scheduler_dynamic_batch:SchedulerDynamicBatch", config)
    scheduler.add_request(parts.request(tokens=10))
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}


@on_0_19("failed-loads-need-step-sizes", fails_with="num_scheduled_tokens")
def test_a_failed_load_rolls_the_request_back():
    config = pair.engine_config(async_scheduling=False, enable_prefix_caching=False)
    scheduler = parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler", config)
    from vllm.v1.outputs import KVConnectorOutput, ModelRunnerOutput

    def finish(step, **fields):
        output = ModelRunnerOutput(req_ids=["a"], req_id_to_index={"a": 0}, sampled_token_ids=[[]], **fields)
        scheduler.update_from_output(step, output)

    scheduler.add_request(request := parts.request(tokens=300))
    finish(scheduler.schedule())
    step = scheduler.schedule()
    first_block = scheduler.kv_cache_manager.get_block_ids("a")[0][0]
    finish(step, kv_connector_output=KVConnectorOutput(invalid_block_ids={first_block}))
    assert request.num_computed_tokens == 0


@on_0_19("offloading-takes-flat-caches", fails_with=r"kv_offload\.backends")
def test_npu_offloading_is_refused():
    from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="KV offloading"):
        NPUOffloadingSpec(None)


@on_0_19("tool-parsers-take-tools", fails_with=r"assert \[(None|\[\])\]")
def test_a_streams_tool_parser_knows_the_requests_tools():
    pair.engine_config()
    from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
    from vllm.tool_parsers.pythonic_tool_parser import PythonicToolParser

    known = []

    class Parser(PythonicToolParser):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            known.append(self.tools)

    request = ChatCompletionRequest(messages=[], tools=[{"type": "function", "function": {"name": "add"}}])
    chunks = parts.chat_stream(request, {"tool_parser": Parser, "enable_auto_tools": True})
    assert chunks == ["data: [DONE]\n\n"]
    assert known == [request.tools]
