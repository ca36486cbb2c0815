from tests.real import pair
from tests.real.harness import proves


@proves("domyn-reads-layer-configs", plugin="0.30.0rc2", vllm="0.33.0", fails_with="not subscriptable")
def test_the_plugins_worker_builds_each_layer_with_the_shared_head_size():
    layers = {"position_layers": ["rope", "nope"], "window_sizes": [[-1, 0]] * 2}
    worker = pair.worker(
        load_format="dummy", hf_overrides={"architectures": ["DomynEdgeForCausalLM"], **layers}
    )
    model = worker.get_model()
    assert {layer.attention.head_dim for layer in model.model.layers} == {model.config.head_dim}
