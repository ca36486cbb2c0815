"""The plugin's xlite adapters and its MiniMax patch, on the MoE runner of vLLM 0.24.0 and later.

Only the compiled extension `xlite._C` is stood in for.
"""

import ast
import sys
from pathlib import Path

import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves

EXTENSION = """
class AnyAttribute(type):
    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)

class Model(metaclass=AnyAttribute):
    def init(self, config, rank): pass
    def get_tensor_pool_size(self): return 0

class ModelConfig(metaclass=AnyAttribute): pass

class Runtime:
    def __init__(self, **sizes): pass
    def init_tensor_pool(self, size): return 0

AttnMeta = AttnMHA = ScoringFuncSigmoid = ScoringFuncSoftmax = object()
"""
EXPERTS, LAYERS = 4, 2
SIZES = {
    "vocab_size": 256,
    "hidden_size": 128,
    "intermediate_size": 64,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "head_dim": 128,
    "num_experts_per_tok": 2,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
#: One model for each MoE adapter, with the checkpoint's names for an expert's block, gate, up and down.
MODELS = {
    "qwen3_moe": (
        {"num_experts": EXPERTS, "moe_intermediate_size": 64},
        ("mlp", "gate_proj", "up_proj", "down_proj"),
    ),
    "glm4_moe": (
        {"n_routed_experts": EXPERTS, "moe_intermediate_size": 64, "first_k_dense_replace": 0},
        ("mlp", "gate_proj", "up_proj", "down_proj"),
    ),
    "minimax_m2": (
        {"num_local_experts": EXPERTS, "rotary_dim": 64, "scoring_func": "sigmoid", "use_routing_bias": True},
        ("block_sparse_moe", "w1", "w3", "w2"),
    ),
}
TWO_RANKS = {"tensor_parallel_size": 2, "enable_expert_parallel": True}
COLLECTS_NONE = "collected 0 tensors|list index out of range"


def xlite_options(folder, model_type):
    """Writes the extension and a checkpoint with random weights, and gives the engine arguments for both."""
    from transformers import AutoConfig, AutoModelForCausalLM, set_seed

    (folder / "xlite").mkdir(exist_ok=True)
    (folder / "xlite" / "_C.py").write_text(EXTENSION)
    sys.path.append(str(folder))
    set_seed(0)
    config = AutoConfig.for_model(model_type, **SIZES, **MODELS[model_type][0])
    AutoModelForCausalLM.from_config(config).save_pretrained(folder / model_type)
    return {
        "model": str(folder / model_type),
        "tokenizer": pair.tiny_model(),
        "additional_config": {"xlite_graph_config": {"enabled": True, "full_mode": True}},
    }


def assert_holds_experts(collected, checkpoint, experts):
    import torch
    from safetensors.torch import load_file

    weights = load_file(checkpoint / "model.safetensors")
    block, *names = MODELS[checkpoint.name][1]
    wanted = [f"model.layers.{layer}.{block}.experts.{each}" for layer in range(LAYERS) for each in experts]
    for tensors in collected:
        assert len(tensors) == len(wanted), f"collected {len(tensors)} tensors"
    for expert, gate_up, down in zip(wanted, *collected, strict=True):
        saved = [weights[f"{expert}.{name}.weight"] for name in names]
        assert torch.equal(torch.as_tensor(gate_up).T, torch.cat(saved[:2])), expert
        assert torch.equal(torch.as_tensor(down).T, saved[2]), expert


@pytest.mark.parametrize("model_type", MODELS)
@proves("xlite-routed-experts", plugin="0.23.0", vllm="0.24.0", fails_with=COLLECTS_NONE)
@proves("xlite-routed-experts", plugin="0.24.0rc1", vllm="0.24.0", fails_with=COLLECTS_NONE)
def test_the_xlite_worker_collects_every_expert(tmp_path, model_type):
    model = pair.worker(**xlite_options(tmp_path, model_type)).model_runner.model.xlite_model
    assert_holds_experts((model.re_up_gate, model.re_down), tmp_path / model_type, range(EXPERTS))


def load(config):
    from vllm.config import set_current_vllm_config
    from vllm.model_executor.model_loader import get_model

    with set_current_vllm_config(config):
        return get_model(vllm_config=config)


def collect(worker, config):
    from vllm_ascend.xlite.xlite import get_adapter_xlite_model

    model, *_ = get_adapter_xlite_model(load(config), config).initialize()
    return [[tensor.tolist() for tensor in tensors] for tensors in (model.re_up_gate, model.re_down)]


@on_pair(plugin="0.23.0", vllm="0.24.0")
@proves("xlite-routed-experts", plugin="0.24.0rc1", vllm="0.24.0", fails_with=COLLECTS_NONE)
def test_two_ranks_each_collect_their_own_experts(tmp_path):
    options = {model_type: xlite_options(tmp_path, model_type) | TWO_RANKS for model_type in MODELS}
    engine = pair.llm(**options["glm4_moe"])  # starting workers is slow, so these load all three models
    for model_type in reversed(MODELS):
        first, second = engine.collective_rpc(collect, args=(pair.engine_config(**options[model_type]),))
        assert_holds_experts(first, tmp_path / model_type, range(EXPERTS // 2))
        assert_holds_experts(second, tmp_path / model_type, range(EXPERTS // 2, EXPERTS))


@pytest.fixture
def minimax_patch():
    """The source of the last released MiniMax patch that reduces. Its release cannot start on this vLLM."""
    from ascend_compat.sources import obtain

    file = obtain("0.22.1rc1", "vllm_ascend").package_dir / "patch" / "worker" / "patch_minimax_m2.py"
    (found,) = (
        n for n in ast.parse(file.read_bytes()).body if getattr(n, "name", "") == "_patched_moe_forward"
    )
    return ast.unparse(found)


def through_minimax_block(worker, patch, hidden):
    import torch
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context

    names = {"torch": torch}
    exec(patch, names)
    block = worker.get_model().model.layers[0].block_sparse_moe
    with torch.inference_mode(), set_ascend_forward_context(None, worker.vllm_config, num_tokens=len(hidden)):
        return names["_patched_moe_forward"](block, torch.tensor(hidden)).tolist()


@proves(
    "moe-runner-reduces", plugin="0.23.0", vllm="0.24.0", fails_with="no attribute 'maybe_all_reduce_tensor"
)
def test_the_minimax_patch_reduces_once_on_two_ranks(tmp_path, minimax_patch):
    import torch
    from transformers import AutoModelForCausalLM

    options = xlite_options(tmp_path, "minimax_m2")
    hidden = torch.randn(1, 6, SIZES["hidden_size"])
    expected = AutoModelForCausalLM.from_pretrained(Path(options["model"])).model.layers[0].mlp(hidden)[0]
    engine = pair.llm(**options, **TWO_RANKS)
    outputs = engine.collective_rpc(through_minimax_block, args=(minimax_patch, hidden[0].tolist()))
    assert len(outputs) == 2
    for output in outputs:
        torch.testing.assert_close(torch.tensor(output), expected.detach(), rtol=1e-3, atol=1e-6)
