from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves(
    "eagle3-default-layers",
    plugin="0.17.0rc1",
    vllm="0.18.0",
    fails_with="get_eagle3_aux_hidden_state_layers",
)
def test_the_runner_asks_llama_for_its_eagle3_layers():
    import torch

    with pair.one_rank() as config:
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        runner = NPUModelRunner(config, torch.device("npu"))
        runner.drafter = SimpleNamespace(load_model=lambda model: None)
        runner.use_aux_hidden_state_outputs = True
        runner.load_model()
    model = runner.get_model()
    assert model.model.aux_hidden_state_layers == model.get_eagle3_default_aux_hidden_state_layers()
