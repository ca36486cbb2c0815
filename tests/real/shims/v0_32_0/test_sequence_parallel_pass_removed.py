from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts


@proves(
    "sequence-parallel-pass-removed",
    plugin="0.30.0rc2",
    vllm="0.32.0",
    fails_with="enable_sp|tensor_parallel_size",
)
def test_the_plugins_runner_resolves_its_graph_mode():
    assert small_parts.generate(pair.llm()) == small_parts.expected()


@on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_graph_sizes_are_multiples_of_the_parallel_size():
    config = pair.engine_config(tensor_parallel_size=2)
    assert config.update_sizes_for_sequence_parallelism([1, 2, 3, 4]) == [2, 4]
    graphs = config.compilation_config
    graphs.cudagraph_capture_sizes, graphs.max_cudagraph_capture_size = [1, 4, 8], 12
    graphs.adjust_cudagraph_sizes_for_spec_decode(6, 1)
    assert graphs.cudagraph_capture_sizes == [6, 12]
