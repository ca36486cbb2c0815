from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("graph-batch-sizes-deleted", plugin="0.16.0rc1", vllm="0.17.0", fails_with="cudagraph_batch_sizes")
def test_the_drafter_compares_its_batch_with_the_largest_graph(tmp_path):
    worker = pair.worker(speculative_config=small_parts.eagle(tmp_path))
    runner = worker.model_runner
    runner.compilation_config.cudagraph_capture_sizes = [1, 0]  # so that no batch fits a graph
    runner.drafter.use_cuda_graph = True
    assert small_parts.generate(worker.test_engine) == small_parts.expected()
    assert runner.cudagraph_batch_sizes == [0, 1]
