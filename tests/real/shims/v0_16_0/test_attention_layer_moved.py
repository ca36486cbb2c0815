from tests.real import pair
from tests.real.harness import proves


@proves(
    "attention-layer-moved", plugin="0.14.0rc1", vllm="0.16.0", fails_with=r"No module named 'vllm.attention'"
)
def test_the_plugins_runner_gets_the_real_attention_layers():
    from vllm.model_executor.layers.attention import Attention, MLAAttention

    with pair.one_rank():
        from vllm_ascend.worker import model_runner_v1

    assert (model_runner_v1.Attention, model_runner_v1.MLAAttention) == (Attention, MLAAttention)
