from tests.real import pair
from tests.real.harness import proves


@proves("warm-up-returns-time", plugin="0.15.0rc1", vllm="0.17.0", fails_with="None")
def test_the_executor_learns_the_compilation_time():
    assert pair.worker().vllm_config.compilation_config.compilation_time == 0.0
