"""Plugin 0.30.0rc2 on vLLM 0.33.0."""

from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts

proves = partial(harness.proves, plugin="0.30.0rc2", vllm="0.33.0")


@proves("kv-cache-planning-moved", fails_with="_approximate_gcd")
def test_the_plugins_patches_reach_the_planner_and_its_own_layouts_are_refused():
    pair.engine_config()
    from vllm.v1.core import kv_cache_planning

    assert kv_cache_planning.get_kv_cache_config_from_groups.__module__.startswith("vllm_ascend.")
    with pytest.raises(UnsupportedError, match="DeepSeek V4, GLM-5 Next"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV4ForCausalLM"]})


@proves("deepseek-v4-config-from-transformers", fails_with="configs.deepseek_v4")
def test_the_old_config_module_serves_transformers_class():
    from vllm.transformers_utils.configs.deepseek_v4 import DeepseekV4Config

    assert DeepseekV4Config.__module__.startswith("transformers.")


@proves("medusa-removed", fails_with="spec_decode.medusa")
def test_the_plugins_medusa_proposer_imports_and_is_refused():
    with pair.one_rank() as config:
        from vllm_ascend.spec_decode.medusa_proposer import AscendMedusaProposer

    with pytest.raises(UnsupportedError, match="Medusa"):
        AscendMedusaProposer(config, "cpu")


@proves("block-hashes-look-ahead", fails_with="num_hash_lookahead_tokens")
def test_a_hybrid_cache_is_scheduled_with_plain_hashes():
    scheduler = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    assert engine_parts.finish(scheduler).new_token_ids == [66]
    scheduler.vllm_config.speculative_config = SimpleNamespace(
        use_eagle=lambda: True,
        use_eagle_block_drop=lambda: True,
        use_multi_module_mtp=lambda: False,
        disable_lookahead_block_hashes=False,
    )
    assert scheduler.vllm_config.num_hash_lookahead_tokens == 0


@proves("group-keeps-cpu-timeout", fails_with="cpu_timeout")
def test_the_plugins_groups_have_the_default_timeout():
    with pair.one_rank():
        from vllm.distributed import get_dp_group

        assert get_dp_group().cpu_timeout is None


@proves("fly-verification", fails_with="DID NOT RAISE")
def test_loose_verification_is_refused():
    drafts = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    with pair.one_rank(pair.engine_config(speculative_config=drafts)) as config:
        import torch
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        config.speculative_config.rejection_sample_method = "fly"
        config.speculative_config.fly_window_size = 1
        with pytest.raises((UnsupportedError, RuntimeError), match="FLy verification of drafts"):
            NPUModelRunner(config, torch.device("npu"))


@proves("parameters-replaced-in-place", fails_with="prefer_copy")
def test_a_reloaded_weight_keeps_its_address():
    import torch
    from vllm.model_executor.utils import replace_parameter

    layer = torch.nn.Linear(2, 2)
    address = layer.weight.data_ptr()
    replace_parameter(layer, "weight", torch.ones(2, 2), prefer_copy=True)
    assert (layer.weight.data_ptr(), layer.weight.sum().item()) == (address, 4)


@proves("top-p-rows-hint", fails_with="has_topp_only_rows")
def test_vllms_sampler_masks_through_the_plugins_kernel():
    import torch

    with pair.one_rank():
        from vllm.v1.sample.ops.topk_topp_sampler import apply_top_k_top_p

        masked = apply_top_k_top_p(torch.tensor([[1.0, 3.0, 2.0]]), torch.tensor([2]), None)
    assert masked.tolist() == [[-torch.inf, 3, 2]]


@proves("step3p5-rope-parameters", fails_with="unexpected keyword argument 'rope_theta'")
def test_step3p5_is_refused():
    from vllm.model_executor.models.step3p5 import Step3p5Attention

    with pytest.raises(UnsupportedError, match=r"Step 3\.5"):
        Step3p5Attention(hidden_size=8, rope_theta=1e4)


@harness.proves(
    "draft-config-takes-mtp-overrides",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="transformers_mtp_overrides",
)
def test_a_drafters_config_is_made_and_can_be_sent_to_a_worker():
    import pickle

    config = pair.engine_config("mtp", speculative_config={"method": "mtp", "num_speculative_tokens": 1})
    draft = config.speculative_config.draft_model_config
    assert draft.architectures == ["DeepSeekMTPModel"]
    assert pickle.loads(pickle.dumps(draft.hf_overrides)).func is draft.hf_overrides.func
