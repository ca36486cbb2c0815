"""The torchair models and AscendScheduler of plugins 0.10.2rc1 and 0.11.0, one vLLM release later.

Capturing a graph needs hardware. The proofs import and construct, and check what the arguments became.
"""

import contextlib
import importlib
import json
import tempfile
from pathlib import Path

import pytest

from tests.real.pair import engine_config, one_rank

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


def assert_qwen2_constructs_and_computes_logits():
    import torch

    with torchair_model("qwen2") as model:
        check_embeds_and_rotates(model)
        torch.nn.init.normal_(model.lm_head.weight)
        hidden = torch.randn(2, 64)
        torch.testing.assert_close(model.compute_logits(hidden, None), hidden @ model.lm_head.weight.T)


def assert_qwen3_moe_constructs_with_its_own_experts():
    with torchair_model("qwen3_moe", rope_scaling=YARN) as model:
        check_embeds_and_rotates(model)
        layer = model.model.layers[0]
        assert layer.self_attn.rotary_emb.scaling_factor == 2.0
        assert type(layer.mlp).__name__ == "CustomSparseMoeBlock"
        assert layer.mlp.experts.w13_weight.shape == (4, 64, 64)


def assert_the_other_models_import_and_an_engine_is_refused():
    from ascend_compat import UnsupportedError

    with one_rank(torchair_config("qwen2")):
        for name in ("deepseek_mtp", "deepseek_v2", "deepseek_v3", "pangu_moe"):
            importlib.import_module(f"vllm_ascend.torchair.models.torchair_{name}")
        with pytest.raises(UnsupportedError, match="cannot start an engine"):
            importlib.import_module("vllm_ascend.worker.model_runner_v1").NPUModelRunner(None, None)


def plugin_module(name):
    with one_rank(torchair_config("qwen2")):
        return importlib.import_module(f"vllm_ascend.{name}")
