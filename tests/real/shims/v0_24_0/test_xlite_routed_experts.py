import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.xlite_parts import EXPERTS, LAYERS, MODELS, TWO_RANKS, xlite_options

COLLECTS_NONE = "collected 0 tensors|list index out of range"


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


def load(config):
    from vllm.config import set_current_vllm_config
    from vllm.model_executor.model_loader import get_model

    with set_current_vllm_config(config):
        return get_model(vllm_config=config)


def collect(worker, config):
    from vllm_ascend.xlite.xlite import get_adapter_xlite_model

    model, *_ = get_adapter_xlite_model(load(config), config).initialize()
    return [[tensor.tolist() for tensor in tensors] for tensors in (model.re_up_gate, model.re_down)]


@pytest.mark.parametrize("model_type", MODELS)
@proves("xlite-routed-experts", plugin="0.23.0", vllm="0.24.0", fails_with=COLLECTS_NONE)
@proves("xlite-routed-experts", plugin="0.24.0rc1", vllm="0.24.0", fails_with=COLLECTS_NONE)
def test_the_xlite_worker_collects_every_expert(tmp_path, model_type):
    model = pair.worker(**xlite_options(tmp_path, model_type)).model_runner.model.xlite_model
    assert_holds_experts((model.re_up_gate, model.re_down), tmp_path / model_type, range(EXPERTS))


@on_pair(plugin="0.23.0", vllm="0.24.0")
@proves("xlite-routed-experts", plugin="0.24.0rc1", vllm="0.24.0", fails_with=COLLECTS_NONE)
def test_two_ranks_each_collect_their_own_experts(tmp_path):
    options = {model_type: xlite_options(tmp_path, model_type) | TWO_RANKS for model_type in MODELS}
    engine = pair.llm(**options["glm4_moe"])  # starting workers is slow, so these load all three models
    for model_type in reversed(MODELS):
        first, second = engine.collective_rpc(collect, args=(pair.engine_config(**options[model_type]),))
        assert_holds_experts(first, tmp_path / model_type, range(EXPERTS // 2))
        assert_holds_experts(second, tmp_path / model_type, range(EXPERTS // 2, EXPERTS))
