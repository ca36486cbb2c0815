import functools

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts

on_0_20 = functools.partial(proves, plugin="0.19.1rc1", vllm="0.20.2")


@on_0_20(
    "scheduler-hash-block-size",
    fails_with=r"BalanceScheduler.__init__\(\) got an unexpected keyword argument 'hash_block_size'",
)
def test_each_scheduler_hashes_blocks_of_the_size_it_is_given():
    config = pair.engine_config(async_scheduling=False)
    config.scheduler_config.SLO_limits_for_dynamic_batch = -1
    from vllm.v1.kv_cache_interface import KVCacheGroupSpec

    # Blocks are hashed more finely than they are scheduled when groups differ in size.
    (group,) = parts.cache_config().kv_cache_groups
    finer = KVCacheGroupSpec(["b"], group.kv_cache_spec.copy_with_new_block_size(32))
    for name in (
        "patch.platform.patch_balance_schedule:BalanceScheduler",
        "core.scheduler_dynamic_batch:SchedulerDynamicBatch",
        "core.scheduler_profiling_chunk:ProfilingChunkScheduler",
    ):
        made = parts.scheduler(f"vllm_ascend.{name}", config, [finer], hash_block_size=32, log_stats=True)
        assert made.kv_cache_manager.block_pool.hash_block_size == 32
        assert (made.block_size, made.log_stats, made.finished_req_ids_dict) == (parts.BLOCK, True, None)


@on_0_20("synthetic-acceptance", fails_with="synthetic_mode")
def test_ngram_drafts_change_no_output():
    ngram = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_min": 1, "prompt_lookup_max": 2}
    engine = pair.llm(speculative_config=ngram)
    with parts.calls() as called:
        assert parts.generate(engine, (10, 10)) == parts.expected(lengths=(10, 10))
    assert "vllm_ascend.sample.rejection_sampler:rejection_sample" in called


@on_0_20("gated-norm-activation", fails_with="activation")
def test_a_gated_norm_takes_silu_and_refuses_sigmoid():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm.model_executor.layers.layernorm import RMSNormGated

        assert type(RMSNormGated(8, activation="silu")).__name__ == "AscendRMSNormGated"
        with pytest.raises(UnsupportedError, match="sigmoid"):
            RMSNormGated(8, activation="sigmoid")


@on_0_20("lora-classes-ordered", fails_with="no attribute 'add'")
def test_the_plugins_lora_classes_follow_vllms_once():
    with pair.one_rank():
        from vllm.lora import utils
        from vllm_ascend.lora.utils import AscendRowParallelLinearWithLoRA, refresh_all_lora_classes

    own = utils._all_lora_classes
    refresh_all_lora_classes()
    refresh_all_lora_classes()
    assert utils._all_lora_classes[: len(own)] == own
    assert utils._all_lora_classes.count(AscendRowParallelLinearWithLoRA) == 1


@on_0_20("host-lengths-upper-bound", fails_with="None")
def test_the_runners_metadata_bounds_its_lengths():
    engine, bounds = pair.llm(), []
    from vllm_ascend.attention.attention_v1 import AscendAttentionMetadataBuilder as Builder

    build = Builder.build

    def noting(self, common_prefix_len, common_attn_metadata, **options):
        bounds.append(common_attn_metadata.seq_lens_cpu_upper_bound.tolist())
        return build(self, common_prefix_len, common_attn_metadata, **options)

    Builder.build = noting
    parts.generate(engine, (1, 1))
    assert sorted(bounds[0]) == [3, 5]


@on_0_20("chat-stream-template-options", fails_with="chat_template_kwargs")
def test_a_streams_parser_gets_the_templates_options():
    pair.engine_config()
    from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest

    given = []
    attributes = {"tool_parser": None, "parser_cls": lambda *_, **options: given.append(options)}
    options = {"chat_template_kwargs": {"enable_thinking": False}}
    assert parts.chat_stream(ChatCompletionRequest(messages=[]), attributes, **options) == [
        "data: [DONE]\n\n"
    ]
    assert given == [options]
