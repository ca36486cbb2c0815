from tests.real.harness import on_pair, proves
from tests.real.shims import torchair_parts


@proves("capture-sizes-left-scheduler", plugin="0.11.0", vllm="0.12.0", fails_with="cuda_graph_sizes")
def test_the_platform_keeps_vllms_default_sizes():
    config = torchair_parts.torchair_config("qwen2", graph=False)
    assert config.compilation_config.cudagraph_capture_sizes[:3] == [1, 2, 4]


@on_pair(plugin="0.11.0", vllm="0.12.0")
def test_the_plugins_capture_sizes_set_the_padding():
    from vllm.config import CompilationConfig

    compilation = CompilationConfig()
    compilation.init_with_cudagraph_sizes([8, 2, 4])
    assert compilation.bs_to_padded_graph_size == [0, 2, 2, 4, 4, 8, 8, 8, 8]
