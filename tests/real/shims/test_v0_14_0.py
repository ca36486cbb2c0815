import functools
import os

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts, small_parts

on_0_14 = functools.partial(proves, plugin="0.13.0", vllm="0.14.1")


@on_0_14("graph-support-enum-moved", fails_with="cannot import name 'AttentionCGSupport'")
@on_0_14("attention-backends-moved", fails_with=r"No module named 'vllm.attention.backends'")
def test_the_plugins_back_end_is_built_on_vllms_classes():
    from vllm.v1.attention import backend

    with pair.one_rank():
        from vllm_ascend.attention import attention_v1

    assert issubclass(attention_v1.AscendAttentionBackend, backend.AttentionBackend)
    assert attention_v1.AttentionCGSupport is backend.AttentionCGSupport


@on_0_14("encoder-attention-moved", fails_with=r"No module named 'vllm.attention.layers'")
def test_the_plugins_encoder_attention_replaces_vllms():
    from vllm.model_executor.layers.attention.mm_encoder_attention import MMEncoderAttention

    with pair.one_rank():
        assert type(MMEncoderAttention(4, 16)).__name__ == "AscendMMEncoderAttention"


@on_0_14("hf-modules-helper-deleted", fails_with="init_cached_hf_modules")
def test_a_worker_that_trusts_remote_code_can_import_it():
    import sys

    from transformers.utils import HF_MODULES_CACHE

    with pair.one_rank(pair.engine_config(trust_remote_code=True)):
        assert HF_MODULES_CACHE in sys.path


@on_0_14("expert-mapping-takes-model", fails_with="required positional argument: 'model'")
def test_expert_weights_keep_their_names():
    from vllm.model_executor.layers.fused_moe.layer import FusedMoE

    names = {"ckpt_gate_proj_name": "gate", "ckpt_down_proj_name": "down", "ckpt_up_proj_name": "up"}
    mapping = FusedMoE.make_expert_params_mapping(**names, num_experts=1)
    assert mapping[0] == ("experts.w13_", "experts.0.gate.", 0, "w1")


@on_0_14("speculative-logprobs-filtered-late", fails_with="return_cu_num_tokens")
def test_rejected_drafts_are_dropped_and_their_logprobs_refused():
    import torch
    from vllm.v1.sample.rejection_sampler import RejectionSampler

    from ascend_compat import UnsupportedError

    parse = functools.partial(RejectionSampler.parse_output, torch.tensor([[1, -1], [2, 3]]), 10)
    assert parse(return_cu_num_tokens=False) == ([[1], [2, 3]], None)
    with pytest.raises(UnsupportedError, match="logprobs"):
        parse(return_cu_num_tokens=True)


@on_0_14("drafts-published-by-runner", fails_with="no draft reached the scheduler")
def test_drafts_reach_the_scheduler():
    from vllm import SamplingParams

    speculation = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 1}
    engine = pair.llm(speculative_config=speculation, disable_log_stats=False)
    most_of_the_vocabulary = {"prompt_token_ids": list(range(250))}
    engine.generate(most_of_the_vocabulary, SamplingParams(max_tokens=8, temperature=0, ignore_eos=True))
    drafts = sum(each.value for each in engine.get_metrics() if each.name == "vllm:spec_decode_num_drafts")
    assert drafts, "no draft reached the scheduler"


@on_0_14("data-parallel-index", fails_with="DID NOT RAISE")
def test_data_parallelism_is_refused_where_the_plugin_starts_the_engines():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="data parallelism"):
        pair.engine_config("moe", data_parallel_size=2)
    os.environ["SHM_BARRIER"] = "false"
    assert pair.engine_config("moe", data_parallel_size=2).parallel_config.data_parallel_size == 2


@on_0_14("lora-wrapper-per-tower", fails_with="takes 7 positional arguments but 8")
def test_lora_is_refused():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="LoRA cannot be used"):
        pair.llm(enable_lora=True)


@on_0_14("draft-statistics-per-request", fails_with="num_invalid_spec_tokens")
def test_the_plugins_scheduler_counts_every_draft():
    speculation = {"method": "ngram", "num_speculative_tokens": 3, "prompt_lookup_max": 2}
    config = pair.engine_config(speculative_config=speculation)
    made = small_parts.scheduler(
        "vllm_ascend.core.recompute_scheduler:RecomputeScheduler", config, log_stats=True
    )
    counted = made.make_spec_decoding_stats(None, num_draft_tokens=3, num_accepted_tokens=2)
    assert (counted.num_draft_tokens, counted.num_accepted_tokens) == (3, 2)


@on_0_14("model-length-fitted", fails_with="has no attribute 'update_max_model_len'")
def test_fitting_the_model_length_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.worker.worker import NPUWorker
    with pytest.raises(UnsupportedError, match="max_model_len=-1"):
        NPUWorker.update_max_model_len(None, 64)


@on_0_14("offloading-waits-for-stores", fails_with="takes 2 positional arguments but 3")
def test_offloading_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank() as config:
        from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

        with pytest.raises(UnsupportedError, match="KV offloading"):
            NPUOffloadingSpec(config, None)


@on_0_14("v2-buffers-rebuilt", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()
