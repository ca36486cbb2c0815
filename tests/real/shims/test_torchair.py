"""The torchair models and AscendScheduler of plugins 0.10.2rc1 and 0.11.0, one vLLM release later.

Capturing a graph needs hardware. These tests import and construct, and check what the arguments became.
"""

import contextlib
import importlib
import json
import pkgutil
import tempfile
from pathlib import Path

import pytest

from tests.real.harness import on_pair, proves
from tests.real.pair import engine_config, one_rank

OLDER = {"plugin": "0.10.2rc1", "vllm": "0.11.0"}
NEWER = {"plugin": "0.11.0", "vllm": "0.12.0"}
ENGINE = {"max_model_len": 512, "max_num_batched_tokens": 512, "skip_tokenizer_init": True}
THETA = 5000.0
YARN = {"rope_type": "yarn", "factor": 2.0, "original_max_position_embeddings": 256}
SIZES = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "max_position_embeddings": 512,
    "num_attention_heads": 4,
    "num_hidden_layers": 1,
    "num_key_value_heads": 2,
    "rope_theta": THETA,
    "dtype": "float32",
    "vocab_size": 128,
}
MODELS = {
    "qwen2": ("Qwen2ForCausalLM", {}),
    "qwen3_moe": (
        "Qwen3MoeForCausalLM",
        {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32},
    ),
}


def torchair_config(model_type, graph=True, **changes):
    architecture, own = MODELS[model_type]
    description = {"model_type": model_type, "architectures": [architecture], **SIZES, **own, **changes}
    settings = {"torchair_graph_config": {"enabled": graph}, "ascend_scheduler_config": {"enabled": True}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(description))
        return engine_config(model=folder, additional_config=settings, enforce_eager=False, **ENGINE)


@contextlib.contextmanager
def torchair_model(model_type, **arguments):
    with one_rank(torchair_config(model_type, **arguments)) as config:
        module = importlib.import_module(f"vllm_ascend.torchair.models.{model_type}")
        yield getattr(module, f"Custom{MODELS[model_type][0]}")(vllm_config=config)


def check_embeds_and_rotates(model):
    import torch

    weight = model.model.embed_tokens.weight
    torch.nn.init.normal_(weight)
    assert torch.equal(model.model.get_input_embeddings(torch.tensor([3, 5])), weight[[3, 5]])
    assert model.model.layers[0].self_attn.rotary_emb.base == THETA


@proves("v0-sampling-deleted", **OLDER, fails_with="No module named 'vllm.model_executor")
@proves("rope-parameters-merged", **NEWER, fails_with="rope_theta")
@proves("backend-choice-gained-type", **NEWER, fails_with="positional arguments")
def test_qwen2_constructs_and_computes_logits():
    import torch

    with torchair_model("qwen2") as model:
        check_embeds_and_rotates(model)
        torch.nn.init.normal_(model.lm_head.weight)
        hidden = torch.randn(2, 64)
        torch.testing.assert_close(model.compute_logits(hidden, None), hidden @ model.lm_head.weight.T)


@proves("moe-config-make-deleted", **OLDER, fails_with="no attribute 'make'")
@proves("moe-parallel-gained-pcp", **NEWER, fails_with="pcp_size_")
@proves("embed-input-ids-renamed", **NEWER, fails_with="get_input_embeddings")
def test_qwen3_moe_constructs_with_its_own_experts():
    with torchair_model("qwen3_moe", rope_scaling=YARN) as model:
        check_embeds_and_rotates(model)
        layer = model.model.layers[0]
        assert layer.self_attn.rotary_emb.scaling_factor == 2.0
        assert type(layer.mlp).__name__ == "CustomSparseMoeBlock"
        assert layer.mlp.experts.w13_weight.shape == (4, 64, 64)


@proves("qwen3-moe-block-takes-vllm-config", **OLDER, fails_with="keyword argument 'config'")
@proves("expert-map-gained-mask", **NEWER, fails_with="too many values")
def test_qwen3_moe_takes_vllms_block_under_acl_graph():
    with torchair_model("qwen3_moe", graph=False) as model:
        block = model.model.layers[0].mlp
        assert type(block).__name__ == "Qwen3MoeSparseMoeBlock"
        assert (block.experts.top_k, block.experts.layer_name) == (2, "model.layers.0.mlp.experts")


@proves("runner-inputs-changed", **OLDER, fails_with="NoneType")
@proves("sampling-split-from-execution", **NEWER, fails_with="compute_probs")
def test_the_other_models_import_and_an_engine_is_refused():
    from ascend_compat import UnsupportedError

    with one_rank(torchair_config("qwen2")):
        for name in ("deepseek_mtp", "deepseek_v2", "deepseek_v3", "pangu_moe"):
            importlib.import_module(f"vllm_ascend.torchair.models.torchair_{name}")
        with pytest.raises(UnsupportedError, match="cannot start an engine"):
            importlib.import_module("vllm_ascend.worker.model_runner_v1").NPUModelRunner(None, None)


@on_pair(**OLDER)
@on_pair(**NEWER)
def test_deepseek_constructs():
    settings = {"torchair_graph_config": {"enabled": True}}
    with one_rank(engine_config("moe", additional_config=settings, enforce_eager=False, **ENGINE)) as config:
        from vllm_ascend.torchair.models.torchair_deepseek_v3 import TorchairDeepseekV3ForCausalLM

        layer = TorchairDeepseekV3ForCausalLM(vllm_config=config).model.layers[-1]
        assert type(layer.mlp.experts).__name__ == "TorchairAscendFusedMoE"


def ascend_scheduler(**arguments):
    """As the engine core builds it."""
    import torch
    from vllm.utils import resolve_obj_by_qualname
    from vllm.v1 import kv_cache_interface as kv
    from vllm.v1.structured_output import StructuredOutputManager

    config = torchair_config("qwen2")
    config.cache_config.num_gpu_blocks = 8
    spec = kv.FullAttentionSpec(block_size=128, num_kv_heads=2, head_size=16, dtype=torch.float32)
    scheduler = resolve_obj_by_qualname(config.scheduler_config.scheduler_cls)(
        vllm_config=config,
        kv_cache_config=kv.KVCacheConfig(8, [], [kv.KVCacheGroupSpec(["layer"], spec)]),
        structured_output_manager=StructuredOutputManager(config),
        include_finished_set=True,
        log_stats=False,
        **arguments,
    )
    assert type(scheduler).__name__ == "AscendScheduler"
    assert scheduler.scheduler_config.max_model_len == 512
    assert scheduler.finished_req_ids_dict is not None and scheduler.log_stats is False
    return scheduler


@proves("decoding-config-renamed", **OLDER, fails_with="decoding_config")
@proves("v0-delay-factor-deleted", **OLDER, fails_with="delay_factor")
def test_the_older_scheduler_constructs():
    assert ascend_scheduler().block_size == 128


@proves("scheduler-takes-block-size", **NEWER, fails_with="keyword argument 'block_size'")
@proves("scheduler-config-lost-model-length", **NEWER, fails_with="max_model_len")
@proves("v0-switches-deleted", **NEWER, fails_with="VLLM_USE_V1")
def test_the_newer_scheduler_gets_the_engines_block_size():
    assert ascend_scheduler(block_size=128).kv_cache_manager.block_pool.hash_block_size == 128


@proves("compilation-level-renamed", **NEWER, fails_with="CompilationLevel")
def test_the_platforms_level_is_vllms_mode():
    from vllm.config import CompilationLevel, CompilationMode

    for graph, mode in [(True, CompilationMode.NONE), (False, CompilationMode.VLLM_COMPILE)]:
        importlib.import_module("vllm_ascend.ascend_config").clear_ascend_config()
        compilation = torchair_config("qwen2", graph=graph).compilation_config
        assert compilation.mode is compilation.level is mode
    assert compilation.level == CompilationLevel.PIECEWISE


@proves("capture-sizes-left-scheduler", **NEWER, fails_with="init_with_cudagraph_sizes")
def test_the_plugins_capture_sizes_set_the_padding():
    from vllm.config import CompilationConfig

    compilation = CompilationConfig()
    compilation.init_with_cudagraph_sizes([8, 2, 4])
    assert compilation.bs_to_padded_graph_size == [0, 2, 2, 4, 4, 8, 8, 8, 8]


@proves("backend-choice-gained-sparse", **OLDER, fails_with="positional arguments")
def test_dense_attention_gets_a_back_end_and_sparse_is_refused():
    from vllm.platforms import current_platform

    from ascend_compat import UnsupportedError

    torchair_config("qwen2")
    arguments = (None, 16, None, "auto", 128, True, False, False)
    assert "Torchair" in current_platform.get_attn_backend_cls(*arguments, False)
    with pytest.raises(UnsupportedError, match="Sparse attention"):
        current_platform.get_attn_backend_cls(*arguments, True)


@proves("v0-attention-state-deleted", **OLDER, fails_with="CommonAttentionState")
def test_the_v0_attention_state_can_be_named_but_not_used():
    from vllm.attention.backends.utils import CommonAttentionState

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="V0 engine"):
        CommonAttentionState(None)


def assert_moved(old, new):
    assert pkgutil.resolve_name(old) is pkgutil.resolve_name(new)


@proves("pooler-output-moved", **OLDER, fails_with="PoolerOutput")
def test_pooler_output():
    assert_moved("vllm.sequence:PoolerOutput", "vllm.v1.outputs:PoolerOutput")


@proves("attention-exports-removed", **NEWER, fails_with="no attribute 'Attention'")
def test_attention_exports():
    assert_moved("vllm.attention:Attention", "vllm.attention.layer:Attention")


@proves("mla-wrapper-renamed", **NEWER, fails_with="MultiHeadLatentAttention")
def test_mla_wrapper():
    old = "vllm.model_executor.layers.mla:MultiHeadLatentAttention"
    assert_moved(old, f"{old}Wrapper")


@proves("shared-fused-moe-moved", **NEWER, fails_with="No module named")
def test_shared_fused_moe():
    layers, name = "vllm.model_executor.layers", "shared_fused_moe:SharedFusedMoE"
    assert_moved(f"{layers}.{name}", f"{layers}.fused_moe.{name}")


@proves("default-dtype-helper-moved", **NEWER, fails_with="set_default_torch_dtype")
def test_default_dtype_helper():
    name = "set_default_torch_dtype"
    assert_moved(f"vllm.model_executor.model_loader.utils:{name}", f"vllm.utils.torch_utils:{name}")
